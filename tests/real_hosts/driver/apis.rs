//! One turn in each of the four model APIs that the hosts speak.

use serde_json::{Value, json};

use super::Turn;

#[derive(Clone, Copy)]
pub enum Api {
    Messages,
    Responses,
    Chat,
    Gemini,
}

impl Api {
    pub fn at(path: &str) -> Option<Self> {
        let endings = [
            ("/messages", Self::Messages),
            ("/responses", Self::Responses),
            ("/chat/completions", Self::Chat),
            (":generateContent", Self::Gemini),
            (":streamGenerateContent", Self::Gemini),
        ];
        endings.into_iter().find(|(ending, _)| path.ends_with(ending)).map(|(_, api)| api)
    }

    pub fn message(self, turn: &Turn, number: usize) -> Value {
        match self {
            Self::Messages => messages(turn, number),
            Self::Responses => responses(turn, number),
            Self::Chat => chat(turn, number),
            Self::Gemini => gemini(turn),
        }
    }

    /// The same message as server-sent events.
    pub fn stream(self, turn: &Turn, number: usize) -> String {
        let whole = self.message(turn, number);
        let named = |event: &Value| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap());
        match self {
            Self::Messages => messages_events(&whole).iter().map(named).collect(),
            Self::Responses => responses_events(&whole).iter().map(named).collect(),
            Self::Chat => chat_chunks(&whole).map(|chunk| format!("data: {chunk}\n\n")).concat() + "data: [DONE]\n\n",
            Self::Gemini => format!("data: {whole}\n\n"),
        }
    }
}

fn with(base: &Value, fields: Value) -> Value {
    base.as_object().unwrap().clone().into_iter().chain(fields.as_object().unwrap().clone()).collect()
}

fn messages(turn: &Turn, number: usize) -> Value {
    let (block, stop) = match turn {
        Turn::Text(text) => (json!({ "type": "text", "text": text }), "end_turn"),
        Turn::Call { name, input, .. } => {
            (json!({ "type": "tool_use", "id": format!("toolu_{number}"), "name": name, "input": input }), "tool_use")
        }
    };
    json!({
        "id": format!("msg_{number}"), "type": "message", "role": "assistant", "model": "scripted",
        "content": [block], "stop_reason": stop, "stop_sequence": null,
        "usage": { "input_tokens": 1, "output_tokens": 1 },
    })
}

fn messages_events(whole: &Value) -> [Value; 6] {
    let block = &whole["content"][0];
    let (empty, delta) = match block.get("input") {
        Some(input) => {
            (json!({ "input": {} }), json!({ "type": "input_json_delta", "partial_json": input.to_string() }))
        }
        None => (json!({ "text": "" }), json!({ "type": "text_delta", "text": block["text"] })),
    };
    [
        json!({ "type": "message_start", "message": with(whole, json!({ "content": [], "stop_reason": null })) }),
        json!({ "type": "content_block_start", "index": 0, "content_block": with(block, empty) }),
        json!({ "type": "content_block_delta", "index": 0, "delta": delta }),
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "message_delta", "delta": { "stop_reason": whole["stop_reason"] }, "usage": whole["usage"] }),
        json!({ "type": "message_stop" }),
    ]
}

fn responses(turn: &Turn, number: usize) -> Value {
    let item = match turn {
        Turn::Text(text) => {
            let content = json!([{ "type": "output_text", "text": text, "annotations": [] }]);
            json!({ "type": "message", "role": "assistant", "content": content })
        }
        Turn::Call { name, input, namespace } => {
            let call = json!({ "call_id": format!("call_{number}"), "name": name, "namespace": namespace });
            match input {
                Value::String(_) => with(&call, json!({ "type": "custom_tool_call", "input": input })),
                _ => with(&call, json!({ "type": "function_call", "arguments": input.to_string() })),
            }
        }
    };
    json!({
        "id": format!("resp_{number}"), "object": "response", "created_at": 0, "model": "scripted",
        "status": "completed",
        "output": [with(&item, json!({ "id": format!("item_{number}"), "status": "completed" }))],
        "usage": {
            "input_tokens": 1, "output_tokens": 1, "total_tokens": 2,
            "input_tokens_details": { "cached_tokens": 0 }, "output_tokens_details": { "reasoning_tokens": 0 },
        },
    })
}

fn responses_events(whole: &Value) -> [Value; 4] {
    let (item, begun) = (&whole["output"][0], with(whole, json!({ "status": "in_progress", "output": [] })));
    [
        json!({ "sequence_number": 0, "type": "response.created", "response": begun }),
        json!({ "sequence_number": 1, "type": "response.output_item.added", "output_index": 0, "item": item }),
        json!({ "sequence_number": 2, "type": "response.output_item.done", "output_index": 0, "item": item }),
        json!({ "sequence_number": 3, "type": "response.completed", "response": whole }),
    ]
}

fn chat(turn: &Turn, number: usize) -> Value {
    let (message, finish) = match turn {
        Turn::Text(text) => (json!({ "role": "assistant", "content": text }), "stop"),
        Turn::Call { name, input, .. } => {
            let function = json!({ "name": name, "arguments": input.to_string() });
            let call = json!({ "index": 0, "id": format!("call_{number}"), "type": "function", "function": function });
            (json!({ "role": "assistant", "content": null, "tool_calls": [call] }), "tool_calls")
        }
    };
    json!({
        "id": format!("chat_{number}"), "object": "chat.completion", "created": 0, "model": "scripted",
        "choices": [{ "index": 0, "message": message, "finish_reason": finish }],
        "usage": { "prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2 },
    })
}

fn chat_chunks(whole: &Value) -> [Value; 2] {
    let choice = &whole["choices"][0];
    let chunk = |delta: &Value, finish: &Value, usage: &Value| {
        let choices = json!([{ "index": 0, "delta": delta, "finish_reason": finish }]);
        with(whole, json!({ "object": "chat.completion.chunk", "choices": choices, "usage": usage }))
    };
    [
        chunk(&choice["message"], &Value::Null, &Value::Null),
        chunk(&json!({}), &choice["finish_reason"], &whole["usage"]),
    ]
}

fn gemini(turn: &Turn) -> Value {
    let part = match turn {
        Turn::Text(text) => json!({ "text": text }),
        Turn::Call { name, input, .. } => json!({ "functionCall": { "name": name, "args": input } }),
    };
    json!({
        "candidates": [{ "index": 0, "content": { "role": "model", "parts": [part] }, "finishReason": "STOP" }],
        "usageMetadata": { "promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2 },
    })
}
