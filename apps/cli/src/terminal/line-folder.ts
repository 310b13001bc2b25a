import { excerpt, withCommas } from "@tercet/base";

const LIKENESS_EXCERPT = 200;

export interface FoldableLine {
  label: string;
  /** What the line's group is about, such as a batch. Lines are counted together if their labels and subjects match. */
  subject: string;
  /** Lines are alike if these texts differ only in ids and numbers. */
  likeness: string;
}

interface Group {
  label: string;
  subject: string;
  shown: number;
  shownByLikeness: Map<string, number>;
  leftOut: number;
}

/**
 * Decides which of many similar lines are printed, and counts the rest. A line that says something new is still printed
 * after its neighbours have been folded, until its group reaches `mostInGroup`.
 */
export class LineFolder {
  readonly #groups = new Map<string, Group>();
  readonly #limits: { mostAlike: number; mostInGroup: number };

  constructor(limits: { mostAlike: number; mostInGroup: number }) {
    this.#limits = limits;
  }

  /** Returns whether the line is to be printed. If not, it is counted. */
  admit({ label, subject, likeness }: FoldableLine): boolean {
    const key = `${label} ${subject}`;
    const group = this.#groups.get(key) ?? {
      label,
      subject,
      shown: 0,
      shownByLikeness: new Map(),
      leftOut: 0,
    };
    this.#groups.set(key, group);
    const pattern = excerpt(likeness, LIKENESS_EXCERPT).replace(/[\w.-]*\d[\w.-]*/g, "#");
    const alike = group.shownByLikeness.get(pattern) ?? 0;
    if (alike >= this.#limits.mostAlike || group.shown >= this.#limits.mostInGroup) {
      group.leftOut++;
      return false;
    }
    group.shown++;
    group.shownByLikeness.set(pattern, alike + 1);
    return true;
  }

  /** One line for each group that has had lines left out since the last call. */
  takeSummaries(): [label: string, text: string][] {
    const summaries: [string, string][] = [];
    for (const group of this.#groups.values()) {
      if (group.leftOut > 0)
        summaries.push([group.label, `${group.subject}: ${withCommas(group.leftOut)} more like that`]);
      group.leftOut = 0;
    }
    return summaries;
  }
}
