// What the server sends, as far as the page reads it.

type Tone = "good" | "warn" | "bad" | "live" | "plain";
type Page<Row> = { rows: Row[]; more: boolean };
type Slow<Answer> = { checking: boolean; answer: Answer | null; error: string | null };

type Objection = { rule: string; fragment: string; harm: string; safer: string; target: string };
type Stopped = { code: string; at: string; cwd: string; host: string; action: string; findings: Objection[] };
type Decision = { at: string; outcome: string; project: string; host: string; action: string; findings: Objection[] };
type Lasting = { id: string; what: string; extent: "session" | "always" };
type Checkpoint = {
  id: number;
  at: string;
  cause: { before: "prompt" } | { before: "discard"; action: string } | { before: "undo"; of: number };
  holds: number;
  restores: string[];
  left_out: string[];
  replaced_saved_as?: number | null;
};

type Statement = { id: string; text: string };
type Proof = { id: string; requirement: string; command: string; fails_when: string };
type Run = { name: string; command: string; exit: number | null; millis: number; output?: string };
type Plan = {
  title: string;
  digest: string;
  settings: {
    route: string | null;
    cadence: string;
    assurance: string[];
    allowed_actions: string[];
    prohibited_paths: string[];
  };
  requirements: Statement[];
  decisions: Statement[];
  proofs: Proof[];
  tasks: { id: string; outcome: string; depends_on: string[]; scope: string[] }[];
  waves: string[][];
  notes: { title: string; markdown: string }[];
  problems: { document: string; line: number; what: string; fix: string }[];
};
type Survey = {
  recommendation: { route: string; why: string };
  marks: { on: string; what: string }[];
  gaps: { capability: string }[];
};
type Review = {
  role: string;
  verdict: string;
  independence: "dispatched" | "host" | "declared";
  confirmed?: boolean;
  findings: { priority?: string; location?: string; text: string; reproduction?: string }[];
  scores?: Record<string, number>;
};
type Proposal = { plan: Plan; survey: Survey; difference: string | null; reviews: Review[]; already_changed: string[] };
type Waiting =
  | ({ waiting: "plan" } & Proposal)
  | { waiting: "verdicts"; reviews: Review[] }
  | { waiting: "task"; to: string; id: string; outcome: string; why: string; runs: Run[] }
  | { waiting: "strays"; files: Record<string, string> }
  | { waiting: "candidate"; reviews: Review[]; changed: string[]; repair_failed: boolean }
  | { waiting: "recovery"; id: string; cause: string; proposal: Proposal }
  | { waiting: "branch-verdict"; review: Review; files: Record<string, string> };

type Item = { id: string; project: string } & (
  | { kind: "action"; request: Stopped }
  | { kind: "config"; entries: Record<string, string>[] }
  | { kind: "journey"; question: Waiting }
  | { kind: "planning"; conversation: Conversation }
);
type Inbox = { project: string; home: string; once_minutes: number; items: Item[]; problems: string[] };

type TaskLine = { id: string; state: string; outcome: string; failures: number; why: string };
type Summary = {
  id: string;
  title: string;
  plan_file: string;
  phase: "planning" | "working" | "reviewing" | "repairing" | "closed";
  ending: "complete" | "cancelled" | null;
  lease: "active" | "paused" | "released";
  here: boolean;
  tasks: TaskLine[];
  reviews: Review[];
  next: { step: string; why?: string };
  held: { cause: string; next: string } | null;
};
type Journey = Summary & {
  plan: Plan;
  survey: Survey;
  state: {
    rounds: { reviews: Review[]; repaired: boolean | null; passed: object | null }[];
    closing: Run[];
    lineup: object | null;
  };
};
type Changed = {
  path: string;
  removed: boolean;
  lines: [number, number] | null;
  content: string;
  changed_since: boolean;
};

type Question = { text: string; recommendation: string; why: string; options: string[] };
type Conversation = {
  request: string;
  host: string;
  answered: { question: string; answer: string }[];
  questions: Question[];
  stage: "working" | "asking" | "written" | "stopped";
  since: string;
  note: string;
};
type RunStatus = {
  running: boolean;
  ended: boolean;
  stop: { kind: string; what: string; why: string; decision: string; detail: string } | null;
  spent: { dispatches: number; uncounted: number; tokens: { input: number; output: number }; millis: number };
  told: { at: string; text: string }[];
};
type Scene = {
  journey: Journey;
  story: { at: string; by: string; text: string }[];
  proofs: Run[];
  questions: Item[];
  sent_back: string | null;
  conversation: Conversation | null;
  run: RunStatus | null;
};

type Readiness = { name: string; title: string; ready: boolean; fix: string | null };
type Health = {
  name: string;
  title: string;
  in_project: boolean;
  has_hooks: boolean;
  last_fired: string | null;
  checks: { state: "good" | "warning" | "fault"; finding: string; fix: string | null }[];
};
type Diagnosis = { effective: boolean; hosts: Health[]; checks: Health["checks"]; without: string[] };

/** By route. */
interface Replies {
  inbox: Inbox;
  journey: Scene | { journey: null };
  "journey/changes": { files: Changed[] };
  "journey/diff": { text: string };
  "journey/export": object;
  file: { text: string };
  decisions: Page<Decision>;
  checkpoints: Page<Checkpoint>;
  journeys: Page<{ id: string; summary?: Summary | null; error?: string }>;
  approvals: Page<Lasting>;
  "hosts/ready": Readiness[];
  hosts: Slow<Diagnosis>;
}
