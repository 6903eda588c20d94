// Runs a list of steps on a table.
import { MarginError } from '../errors'
import { NamedFormulaError } from '../formulas/compile'
import { FormulaError } from '../formulas/formula-error'
import { nearestName } from '../formulas/nearest-name'
import { without } from '../named'
import { quoted, quotedList } from '../phrases'
import { MAX_NAMES_LISTED, type Table } from '../table/table'
import { addFormula, removeColumns, renameColumns } from './columns'
import { MissingColumnError, namesOf, type StepContext, type StepNote, type StepResult } from './context'
import { correctCells } from './correct'
import { addEarlierValues } from './earlier'
import { joinTable } from './join'
import { filterRows, removeDuplicates, selectRows } from './rows'
import type { Step, StepKind, StepOf } from './step'
import { summariseRows } from './summarise'

type Runner<Kind extends StepKind> = (
  table: Table,
  step: StepOf<Kind>,
  context: StepContext
) => StepResult | Promise<StepResult>

const runners: { [Kind in StepKind]: Runner<Kind> } = {
  formula: addFormula,
  where: filterRows,
  selection: selectRows,
  distinct: removeDuplicates,
  rename: renameColumns,
  remove: removeColumns,
  correct: correctCells,
  summarise: summariseRows,
  join: joinTable,
  earlier: addEarlierValues
}

/** What one step did. */
export interface StepEffect {
  rowsBefore: number
  rowsAfter: number
  addedColumns: number
  notes: StepNote[]
}

export interface StepsResult {
  table: Table
  /** One effect for each step, or null for one that is switched off. */
  effects: (StepEffect | null)[]
}

/** Returns the error's message. For a missing column, it also suggests a similar name or lists the columns. */
export function describeStepFailure(error: MarginError): string {
  if (!(error instanceof MissingColumnError)) return error.message
  const { column, available, table } = error
  const similar = nearestName(column, available)
  const advice =
    similar === null
      ? `The columns are ${quotedList(available, MAX_NAMES_LISTED)}.`
      : `Did you mean ${quoted(similar)}?`
  const subject = table === undefined ? 'There is' : `${quoted(table)} has`
  return `${subject} no column named ${quoted(column)}. ${advice}`
}

/** The failure of one step in a list. */
export class StepError extends MarginError {
  constructor(
    readonly index: number,
    readonly innerError: MarginError
  ) {
    super(
      innerError.code,
      `Step ${index + 1} cannot run. ${describeStepFailure(innerError)}`,
      innerError.extras
    )
  }
}

export async function runStep(
  table: Table,
  step: Step,
  context: StepContext
): Promise<{ table: Table; effect: StepEffect }> {
  await context.work.checkpoint()
  const run = runners[step.kind] as Runner<StepKind>
  const { table: result, notes = [] } = await run(table, step, context)
  if (result.rowCount === 0) throw new MarginError('no-rows-left', 'It leaves no rows.')
  const addedColumns = without(namesOf(result), namesOf(table)).length
  return {
    table: result,
    effect: { rowsBefore: table.rowCount, rowsAfter: result.rowCount, addedColumns, notes }
  }
}

/** Gives an error the number of its step. A formula's error also gets the formula, so that it can quote the place. */
export function stepError(error: unknown, step: Step, index: number): unknown {
  if (!(error instanceof MarginError) || error.code === 'cancelled') return error
  const isUnnamed = error instanceof FormulaError && !(error instanceof NamedFormulaError)
  if (!isUnnamed || (step.kind !== 'where' && step.kind !== 'formula')) return new StepError(index, error)
  const formula = step.kind === 'where' ? { name: '', text: step.condition } : step
  return new StepError(index, new NamedFormulaError(formula, error))
}

/** Runs the steps that are switched on, in their order. Throws a `StepError` for the first that cannot run. */
export async function runSteps(input: Table, steps: Step[], context: StepContext): Promise<StepsResult> {
  let table = input
  const effects: StepsResult['effects'] = []
  for (const [index, step] of steps.entries()) {
    if (step.off) {
      effects.push(null)
      continue
    }
    context.work.report({ message: 'Running the steps', fraction: index / steps.length })
    try {
      const result = await runStep(table, step, context)
      table = result.table
      effects.push(result.effect)
    } catch (error) {
      throw stepError(error, step, index)
    }
  }
  return { table, effects }
}
