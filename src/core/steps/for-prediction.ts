// Runs a dataset's steps on rows that are to be scored. Those may lack the target, and all that is computed from it.
import { MarginError } from '../errors'
import { resolveName } from '../formulas/compile'
import { namesReadBy } from '../formulas/rename'
import { without } from '../named'
import { counted } from '../phrases'
import { descendantsOf } from '../table/lineage'
import type { Formula, Table } from '../table/table'
import { badStep, MissingColumnError, namesOf, type StepContext } from './context'
import { runStep, StepError, type StepEffect, stepError, type StepsResult } from './run'
import { namesMadeBy, type Step, type Summary, summaryOf } from './step'

/** Features that cover less than this share of their usual history would be too small to predict from. */
const MIN_HISTORY_SHARE = 0.9

export interface PredictionRequest {
  target: string
  /** The columns that the model reads. */
  needed: string[]
  /** If true, the steps that only leave out rows are skipped. */
  keepsAllRows: boolean
}

/** True for a step whose result in one row depends on other rows of its table. */
const mixesRows = (step: Step): boolean => !step.off && (step.kind === 'summarise' || step.kind === 'earlier')
const leavesOutRows = ({ kind }: Step): boolean =>
  kind === 'where' || kind === 'selection' || kind === 'distinct'

/** True if a step splits rows at a date, so that a prediction must start from the latest rows. */
export const hasPeriod = (steps: Step[]): boolean =>
  steps.some((step) => !step.off && summaryOf(step)?.period)

/**
 * False if new rows can be scored as they are. A model computes its own formulas, and corrections and selections are of
 * particular rows.
 */
export function affectNewRows(steps: Step[]): boolean {
  let hasFormula = false
  for (const { kind, off } of steps) {
    if (off || kind === 'correct' || kind === 'selection') continue
    if (kind === 'formula') hasFormula = true
    else if (kind !== 'remove' || hasFormula) return true
  }
  return false
}

const reads = (text: string, column: string): boolean =>
  namesReadBy(text).some((name) => resolveName(name, [column]) !== null)

function withoutMeasuresOf(summary: Summary, column: string): Summary {
  const isPossible = ({ text }: Formula): boolean => !reads(text, column)
  return { ...summary, measures: summary.measures.filter(isPossible) }
}

/** Drops the parts of a step that read a missing column. Returns null if nothing is left of it. */
function withoutPartsReading(step: Step, column: string): Step | null {
  switch (step.kind) {
    case 'rename':
      return { ...step, renames: step.renames.filter(({ from }) => from !== column) }
    case 'summarise':
      return { ...step, summary: withoutMeasuresOf(step.summary, column) }
    case 'join':
      return { ...step, summary: step.summary && withoutMeasuresOf(step.summary, column) }
    case 'earlier':
      return { ...step, values: step.values.filter((value) => value.column !== column) }
    default:
      return null
  }
}

class PredictionRun {
  /** For each column that could not be computed, the error that names the cause. */
  readonly causes = new Map<string, StepError>()
  private readonly lastMixingIndex: number

  constructor(
    steps: Step[],
    private readonly request: PredictionRequest,
    private readonly context: StepContext
  ) {
    this.lastMixingIndex = steps.findLastIndex(mixesRows)
  }

  /**
   * True if the step is left out of a prediction. A row filter after the last step that mixes rows is left out if all
   * rows are wanted, if it keeps hand-picked training rows, or if it depends on the target, which is not yet known.
   */
  skips(table: Table, step: Step, index: number): boolean {
    if (step.off) return true
    if (!leavesOutRows(step) || index < this.lastMixingIndex) return false
    if (this.request.keepsAllRows || (step.kind === 'selection' && step.keep)) return true
    const { target } = this.request
    const unknown = [target, ...descendantsOf(table.columns, [target])]
    return step.kind === 'where' && unknown.some((column) => reads(step.condition, column))
  }

  /** Runs as much of a step as the table's columns allow. Returns null if that is none of it. */
  async run(table: Table, step: Step, index: number): Promise<{ table: Table; effect: StepEffect } | null> {
    try {
      return await runStep(table, step, this.context)
    } catch (error) {
      if (error instanceof MarginError && error.code === 'no-rows-left' && index > this.lastMixingIndex)
        throw new MarginError(
          error.code,
          `Step ${index + 1} of the model’s dataset leaves out every one of these rows.`,
          {
            remedies: [{ label: 'Score every row', change: { allRows: true } }]
          }
        )
      if (!(error instanceof MissingColumnError)) throw stepError(error, step, index)
      const cause = this.causes.get(error.column) ?? new StepError(index, error)
      const rest = withoutPartsReading(step, error.column)
      const lost = without(namesMadeBy(step), rest ? namesMadeBy(rest) : [])
      const changesValues = step.kind === 'where' && index < this.lastMixingIndex
      if (changesValues || (rest && lost.length === 0)) throw cause
      for (const name of lost) this.causes.set(name, cause)
      return rest && this.run(table, rest, index)
    }
  }
}

function checkHistory(step: Step, { notes }: StepEffect, index: number): void {
  const historyDays = summaryOf(step)?.period?.historyDays ?? 0
  for (const note of notes) {
    if (note.code !== 'period' || note.lackingDays <= (1 - MIN_HISTORY_SHARE) * historyDays) continue
    const covered = counted(historyDays - note.lackingDays, 'day')
    const message = `The model’s features cover ${counted(historyDays, 'day')}, and these rows cover only ${covered}. Give the earlier files too.`
    throw new StepError(index, badStep(message))
  }
}

/** Runs the steps on new rows. A step that lacks an input column is skipped, unless the model needs its result. */
export async function runStepsForPrediction(
  input: Table,
  steps: Step[],
  request: PredictionRequest,
  context: StepContext
): Promise<StepsResult> {
  const run = new PredictionRun(steps, request, { ...context, isForPrediction: true })
  let table = input
  const effects: StepsResult['effects'] = []
  for (const [index, step] of steps.entries()) {
    const result = run.skips(table, step, index) ? null : await run.run(table, step, index)
    if (result) checkHistory(step, result.effect, index)
    table = result?.table ?? table
    effects.push(result?.effect ?? null)
  }
  const cause = without(request.needed, namesOf(table))
    .map((name) => run.causes.get(name))
    .find((error) => error !== undefined)
  if (cause) throw cause
  return { table, effects }
}

/** Counts the rows that were left out after the last step that mixes rows, and so got no prediction. */
export function countLeftOutRows(steps: Step[], effects: StepsResult['effects']): number {
  const lastMixingIndex = steps.findLastIndex(mixesRows)
  return effects
    .slice(lastMixingIndex + 1)
    .reduce((sum, effect) => sum + (effect ? effect.rowsBefore - effect.rowsAfter : 0), 0)
}
