// Which columns were computed from which, by formulas and by steps. It keeps a target from leaking into its features.
import { findNamed, without } from '../named'
import type { Column } from './table'

type LineageColumn = Pick<Column, 'name' | 'computed' | 'derived'>

/** Lists the columns that went into these, directly or not. Some may no longer be in the table. */
export function ancestorsOf(columns: LineageColumn[], names: string[]): string[] {
  const throughFormulas = names.flatMap((name) => findNamed(columns, name)?.computed?.inputs ?? [])
  const throughSteps = [...names, ...throughFormulas].flatMap(
    (name) => findNamed(columns, name)?.derived?.inputs ?? []
  )
  return [...new Set([...throughFormulas, ...throughSteps])]
}

/** Lists the columns that any of `inputs` went into. */
export function descendantsOf(columns: LineageColumn[], inputs: string[]): string[] {
  const inputSet = new Set(inputs)
  return columns
    .filter(({ computed, derived }) => computed ?? derived)
    .map(({ name }) => name)
    .filter((name) => ancestorsOf(columns, [name]).some((ancestor) => inputSet.has(ancestor)))
}

/** Lists the columns that come from the rows after a cutoff, and the formulas of those. */
export function outcomeColumns(columns: LineageColumn[]): string[] {
  const outcomes = columns.filter(({ derived }) => derived?.isOutcome).map(({ name }) => name)
  return outcomes.length > 0 ? [...new Set([...outcomes, ...descendantsOf(columns, outcomes)])] : []
}

/** Lists the columns that may leak the target: its inputs, what is computed from it or them, and any outcomes. */
export function columnsTiedToTarget(columns: LineageColumn[], target: string): string[] {
  const inputs = ancestorsOf(columns, [target])
  const dependents = descendantsOf(columns, [target, ...inputs])
  return without([...new Set([...inputs, ...dependents, ...outcomeColumns(columns)])], [target])
}
