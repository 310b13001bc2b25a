import type { Json } from "@tercet/base";
import type {
  Attempt,
  BatchItem,
  Blueprint,
  Clarification,
  Denial,
  DownServer,
  EndedRunSpan,
  Ending,
  Escalation,
  FinalReview,
  GivenAnswer,
  GivenLabel,
  Goal,
  IssuedTask,
  Judge,
  KeptSignal,
  LandedChange,
  LinkedStep,
  Message,
  PendingCall,
  Plan,
  PlanSource,
  Prices,
  Project,
  QueueReason,
  RecalledMemory,
  Request,
  Role,
  RunTrace,
  ScheduleTick,
  TaskRef,
  ToolUse,
  Usage,
} from "@tercet/contracts";

export type UsageByRole = Partial<Record<Role, Usage>>;

/** Where a step stands, in more detail than users see. `views/run-view.ts` maps each status to a `StepStatus`. */
export type StepProgress =
  | { status: "pending" | "executing" | "checking_writes" | "judging" }
  /** A `for_each` step has been split into its items, and waits for them. */
  | { status: "expanded" }
  /** A `wait` step has begun. Its number counts up within the run. Set by `wait_started`. */
  | { status: "sleeping"; number: number }
  /** The attempt is parked until the run's messages have been read. Set by `step_interrupted`. */
  | { status: "interrupted"; task: TaskRef }
  /** In a stepped run, the step has a result and its caller has not asked for a verdict. Set by `step_held`. */
  | { status: "awaiting_verify_command" }
  /** One of the attempt's tool calls needs a person's decision. Set by `step_parked`. */
  | ({ status: "awaiting_call_ruling"; task: TaskRef } & PendingCall)
  /** The executor or the critic could not do its task, and a person must decide. Set by `step_stalled`. */
  | { status: "task_faulted"; reason: string; task: TaskRef; writes_in_doubt: boolean }
  /** The caller of a stepped run has asked for a person. Set by `step_referred`. */
  | { status: "sent_to_person_by_caller"; reason: string }
  /** The critic found harm, or could not read all of the evidence. Set by `person_called`. */
  | { status: "sent_to_person_by_critic"; cause: "harm" | "evidence"; reason: string }
  /** The step cannot succeed as it is written, so the plan must be revised. */
  | { status: "escalated"; reason: string }
  /** The step has no attempts left, and the blueprint's `on_exhausted` decides what follows. */
  | { status: "exhausted"; reason: string }
  | { status: "skipped"; reason: string }
  | { status: "accepted"; output: Json; accepted_by: Judge };

export interface StepState {
  step: LinkedStep;
  /** The revision of the plan that added this step, or 0 for a step that was inherited from a retried run. */
  revision: number;
  /** Set on each step that a `for_each` made. */
  batch?: BatchItem;
  /** Set on a `for_each` step, once it has its list. */
  item_ids?: string[];
  /** Set on a large batch in a narrowed run, for the items that are left out of `steps`. See `large-batches.ts`. */
  set_aside?: { accepted: number; unstarted: StepState[]; first_unstarted: number };
  progress: StepProgress;
  attempts: Attempt[];
  attempt_limit: number;
  /** The calls that were put to the write check, and the executor's task, until that task is resumed. */
  proposal?: { task: TaskRef; calls: ToolUse[] /** Counts up within the run. */; number: number };
  /** In a stepped run, the caller has sent an `execute` command for the next attempt. */
  is_execute_requested?: boolean;
  /** What people wrote when they answered `retry`, and the calls that they denied. */
  guidance: string[];
  /** Set once a `wait` step has begun. */
  waited?: { since: string; until?: string };
  /** Who sent the signal that ended its wait. */
  signalled_by?: string;
  /** It starts with the file changes that it had made in the run that this run retries or continues. */
  keeps_own_changes?: boolean;
  /** It is part of an answer that an earlier run of the chain has given. */
  is_of_earlier_answer?: boolean;
  usage: UsageByRole;
  /** When it was accepted, skipped or replaced, or the run ended. */
  ended_at?: string;
}

/** Whether a retry or a message made the later of two runs. */
export type ChainLink = "retry" | "message";

export type OpenRequest = Request & { raised_at: string; expires_at?: string };

/** A run's state: the fold of its log. Never changed in place. */
export interface Run {
  run_id: string;
  goal: Goal;
  goal_hash: string;
  goal_sequence: number;
  blueprint: Blueprint;
  prices: Prices;
  trace: RunTrace;
  date?: string;
  recalled?: RecalledMemory;
  schedule?: ScheduleTick;
  submitter?: string;
  requested_run_id?: string;
  trigger?: { name: string; event_hash: string };
  refused?: boolean;
  scope_denied?: boolean;
  needs_setup?: boolean;
  /** What the `setup` task found. */
  project?: Project;
  started_at: string;
  /** The run that this run retries or continues. Such runs form a chain, in which only the last can be unfinished. */
  previous_run?: { run_id: string; link: ChainLink; span?: EndedRunSpan };
  next_run?: { run_id: string; link: ChainLink; command_id: string; text?: string };
  /** Set on every run of a chain but the first. */
  first_run_id?: string;

  /** Revision n is `plans[n - 1]`. */
  plans: { plan: Plan; source: PlanSource; because: Escalation[] }[];
  /** The current plan's steps, after those kept from earlier plans. */
  steps: StepState[];
  /** Unfinished steps that a revision took the place of. */
  replaced_steps: StepState[];
  /** The accepted changes to the workspace, in order. */
  landed_changes: LandedChange[];
  /** How many of those were accepted in the earlier runs of the chain. */
  inherited_landings?: number;
  /** The reasons why the plan must be revised. No step starts while there are any. */
  escalations: Escalation[];
  /** A message or an answer has come since the planner was last asked, so what it says may no longer fit. */
  is_planner_out_of_date?: boolean;
  /** The tool servers that the planner had to do without, when it last answered. */
  down_servers?: DownServer[];
  /** The last plan that a person denied. It is cleared when a plan is adopted. */
  denied_plan?: Plan;
  /** The final review of the current plan. */
  final_review?: FinalReview;
  /** Unlike `final_review`, this outlasts the revision that the review called for. */
  latest_final_review?: FinalReview;
  /** The harmful changes that the critic has found. */
  reported_harm: string[];

  /** The run issues no task until it is admitted. */
  queued?: QueueReason & { since: string };
  has_issued_task?: boolean;
  /** Set only while a decision is made. It has the stored outputs that the shell has read for the rules. */
  read_outputs?: { tried: ReadonlySet<string>; contents: ReadonlyMap<string, Json> };
  /** What the run has cost on the last day, in UTC, on which it cost anything. */
  spent_on_day?: { day: string; cost_usd: number };
  /** Issued, and not yet reported. */
  awaited_tasks: IssuedTask[];
  /** When each of those was issued. */
  task_issue_times: { task_id: string; at: string }[];
  /** Waiting for a parallel slot, for budget that other tasks hold, or for the run to be admitted. */
  deferred_tasks: TaskRef[];
  /** Every setup, planning and final review task so far. */
  run_level_tasks: TaskRef[];

  /** The requests that are still open. */
  requests: OpenRequest[];
  answers: GivenAnswer[];
  withdrawals: { request_id: string; reason: string; at: string }[];
  /** The answers of the earlier runs of the chain, whose request ids mean nothing in this run. */
  earlier_answers: GivenAnswer[];
  /** In the order in which they were sent, with those of the earlier runs of the chain. */
  messages: Message[];
  kept_signals: KeptSignal[];
  waits_started: number;
  /** What was said when the run was cancelled. A later run of the chain is told it. */
  cancel_message?: Message;
  /** The calls that people denied, in this run and in the runs that it retries. */
  denials: Denial[];
  requests_raised: number;
  proposals_made: number;
  clarifications: Clarification[];
  /** The latest label of each verdict that has been labelled. */
  labels: GivenLabel[];
  /** Every command that was applied or refused, so that a second copy does nothing. */
  command_ids: string[];
  refusals: { command_id: string; reason: string }[];

  usage: Usage;
  usage_by_role: UsageByRole;
  /** The run was restored from a backup, and none of its tasks is published until a person releases it. */
  is_held_after_restore?: boolean;
  times_held_after_restore?: number;
  /**
   * The run may have made writes after the backup was taken, so each write is treated as in doubt before it is made.
   */
  may_have_lost_writes?: boolean;
  /**
   * Why the run is going to fail. No new work starts, but the attempts that are running are finished and judged first.
   */
  pending_failure?: string;
  /**
   * The run is being stopped at once, by a cancel or a deadline, and will end with this status. The orchestrator first
   * tells the roles to stop, and reads their journals.
   */
  pending_stop?: { status: Ending["status"]; reason: string };
  ending?: Ending & { at: string };
}
