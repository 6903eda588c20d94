// Types for the tables of warning messages in fit-notes.ts and evaluation-notes.ts.
import type { FitWarning } from '#core/settings/settings'

/**
 * A warning's severity ("gravity"), from highest to lowest: the metrics are misleading, the model is useless, the model
 * has a flaw, or the metrics are uncertain.
 */
export const gravities = ['misleading', 'useless', 'flawed', 'uncertain'] as const
export type Gravity = (typeof gravities)[number]

/** How a warning appears on a report's first page, which is for a manager. */
export interface Caution {
  gravity: Gravity
  /** A plain-language replacement for a technical message. Without it, the page shows the message itself. */
  summary?: string
}

export type Wording = Omit<FitWarning, 'code'>

/** The texts for one kind of warning. */
export interface WarningWords<Finding, Context> {
  /** Null for a warning that only the report's appendix lists. */
  caution: Caution | null
  describe(finding: Finding, context: Context): Wording
}

/** A table with an entry for each code. Among cautions of equal gravity, an earlier entry comes first. */
export type WarningTable<Code extends string, Finding, Context> = {
  [Key in Code]: WarningWords<Finding & { code: Key }, Context>
}
