//! What the Router is told, and the questions in its answer.

use bearing_journey::{Document, Event, Problem, Seat};
use bearing_workspace::journey::Folder;
use serde::Deserialize;

use super::{Conversation, Question};
use crate::journey::View;
use crate::markdown::{block, code, item};

const STAGES: &str = include_str!("../../../../../skills/bearing-journey/references/stages.md");
const MOST_QUESTIONS: usize = 8;

const ASKING: &str = r#"The owner is not in a chat with you. To ask, write no plan, and end your turn with one JSON object in this form:

{"questions": [{"text": "QUESTION", "recommendation": "THE ANSWER THAT YOU RECOMMEND", "why": "ONE SENTENCE", "options": ["ANOTHER ANSWER"]}]}

You will be started again with the answers."#;

/// `faults` are what was wrong with the plan at the end of the attempt before.
pub fn write(talk: &Conversation, view: &View, faults: &[String]) -> String {
    let (plan, design) = (code(&view.summary.plan_file), code(&format!("{}/{}", view.summary.folder, Folder::DESIGN)));
    let job = format!(
        "The Journey is open. Fill in {plan} and {design}, keeping what is already right in them, and change no other \
         file. Give the plan a short title and a one-sentence introduction. Start no task and no reviewer. When you end \
         your turn, Bearing maps the plan and shows it to the owner with your last message, so keep that to two sentences."
    );
    let answers = talk.answered.iter().map(|it| item(&format!("{} Answer: {}", it.question, it.answer)));
    let changes = view.ledger.iter().filter_map(|entry| match &entry.event {
        Event::ChangesRequested { why } => Some(block(why)),
        _ => None,
    });
    let sections: [(&str, Vec<String>); 6] = [
        ("Your job now", vec![job]),
        ("Questions", vec![ASKING.to_owned()]),
        ("The owner's request", vec![block(&talk.request)]),
        ("The owner's answers: ask again only what you cannot plan without", answers.collect()),
        ("Changes that the owner asked for, the latest last", changes.collect()),
        ("You ended with no questions in that form, and the plan has these problems", faults.to_vec()),
    ];
    let filled = sections.iter().filter(|(_, lines)| !lines.is_empty());
    let sections: String = filled.map(|(title, lines)| format!("\n# {title}\n\n{}\n", lines.join("\n"))).collect();
    format!("{}\n{STAGES}{sections}", Seat::Router.brief())
}

pub fn fault(Problem { document, line, what, fix }: &Problem) -> String {
    let document = if *document == Document::Design { "Design" } else { "Plan" };
    item(&format!("{document}, line {line}: {what}. {fix}"))
}

/// From the last object of the right form, whatever prose or fences stand around it.
pub fn questions(answer: &str) -> Vec<Question> {
    #[derive(Deserialize)]
    struct Asked {
        questions: Vec<Question>,
    }
    let object = |(key, _)| {
        let start = answer.get(..key)?.rfind('{')?;
        serde_json::Deserializer::from_str(answer.get(start..)?).into_iter::<Asked>().next()?.ok()
    };
    let asked = answer.rmatch_indices("\"questions\"").find_map(object).into_iter().flat_map(|asked| asked.questions);
    asked.filter(|question| !question.text.trim().is_empty()).take(MOST_QUESTIONS).collect()
}

#[cfg(test)]
mod tests {
    use super::questions;

    #[test]
    fn questions_are_found_among_prose() {
        for (answer, texts) in [
            (r#"{"questions": [{"text": "A?"}, {"text": "B {x}?", "options": ["c"]}]}"#, vec!["A?", "B {x}?"]),
            (
                "Two {things}.\n```json\n{\n\"questions\": [{\"question\": \"A?\"}]}\n```\nAny \"questions\"?",
                vec!["A?"],
            ),
            (r#"{"questions": []}"#, vec![]),
            (r#"{"questions": [{"text": " "}]}"#, vec![]),
            (r#"The plan is written; I have no "questions"."#, vec![]),
        ] {
            assert_eq!(questions(answer).iter().map(|it| &it.text).collect::<Vec<_>>(), texts, "{answer}");
        }
    }
}
