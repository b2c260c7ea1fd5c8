#!/bin/sh
# Stands in for Claude Code or Codex. It does what ~/acts/SUBJECT.N says on its Nth call, or else ~/acts/SUBJECT.
host=${0##*/}
packet=$(cat)
subject=$(printf '%s\n' "$packet" | sed -n 's/^# Task \([^:]*\):.*/\1/p; s/^# The one repair$/repair/p; s/^# Review: .*/review/p')
echo "$subject $host" >> ~/calls
call=$(grep -c "^$subject " ~/calls)
printf '%s\n' "$packet" > ~/"seen/$subject.$call"
echo "$* in $PWD" > ~/"seen/$subject.$call.command"

if [ ! -e ~/no-hooks ]; then
  printf '{"session_id":"%s","cwd":"%s"}' "$$" "$PWD" | "bearing-hook-$host" session-start > ~/"seen/$subject.$call.context"
fi

# Waits until a file exists.
await() { until [ -e "$1" ]; do sleep 0.02; done; }
# Never ends, and nor does a child in a session of its own.
hang() { setsid sleep 600 > /dev/null 2>&1 & echo "$$ $!" >> ~/pids; touch ~/"hanging.$subject"; sleep 600; }

answer="Done with $subject."
act=~/"acts/$subject.$call"
[ -e "$act" ] || act=~/"acts/$subject"
. "$act"

case $host in
  claude) printf '{"type":"result","is_error":false,"result":"%s","modelUsage":{"m":{"inputTokens":60,"cacheReadInputTokens":30,"outputTokens":10}}}\n' "$answer" ;;
  codex) printf '{"type":"item.completed","item":{"type":"agent_message","text":"%s"}}\n{"type":"turn.completed","usage":{"input_tokens":90,"output_tokens":10}}\n' "$answer" ;;
esac
