// The form of the tables that word the warnings about a fit (fit-notes.ts) and an evaluation (evaluation-notes.ts).
import type { FitWarning } from '#core/settings/settings'

/**
 * How badly a warning bears on a decision, the gravest first: the figures mislead, the model is of no use, the model
 * has a flaw, or the figures are uncertain.
 */
export const gravities = ['misleading', 'useless', 'flawed', 'uncertain'] as const
export type Gravity = (typeof gravities)[number]

/** How a warning appears on a report's first page, which is for a manager. */
export interface Caution {
  gravity: Gravity
  /** This stands in for a message that takes statistics to understand. Without it, the page shows the message. */
  summary?: string
}

export type Wording = Omit<FitWarning, 'code'>

/** All that Margin says about one kind of warning. */
export interface WarningWords<Finding, Context> {
  /** This is null for a warning that only the report's appendix lists. */
  caution: Caution | null
  describe(finding: Finding, context: Context): Wording
}

/** A table with an entry for each code. Among cautions of equal gravity, an earlier entry comes first. */
export type WarningTable<Code extends string, Finding, Context> = {
  [Key in Code]: WarningWords<Finding & { code: Key }, Context>
}
