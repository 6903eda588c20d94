// Follows a column's name through the steps. When a step gives one of its columns a new name, those after it follow.
import { canonicalJson } from '../canonical-json'
import { withColumnRenamed } from '../formulas/rename'
import { without } from '../named'
import type { Rename } from '../table/read-options'
import type { Formula } from '../table/table'
import { activeSteps, namesMadeBy, type RowReferences, type Step, type Summary } from './step'

/** Pairs the names that are gone from a list with the new ones that stand in their places. */
export function renamesBetweenNames(oldNames: string[], newNames: string[]): Rename[] {
  if (oldNames.length !== newNames.length) return []
  const gone = new Set(without(oldNames, newNames))
  const fresh = new Set(without(newNames, oldNames))
  return oldNames
    .map((from, at) => ({ from, to: newNames[at] }))
    .filter(({ from, to }) => gone.has(from) && fresh.has(to))
}

function withRename(step: Step, rename: Rename): Step {
  const name = (old: string): string => (old === rename.from ? rename.to : old)
  const text = (old: string): string => withColumnRenamed(old, rename, [rename.from])
  const formula = (old: Formula): Formula => ({ ...old, text: text(old.text) })
  const rows = (old: RowReferences): RowReferences => ({ ...old, columns: old.columns.map(name) })
  const summary = ({ measures, time, period }: Summary): Summary => ({
    measures: measures.map(formula),
    time: time && name(time),
    period: period && { ...period, outcomes: period.outcomes.map(formula) }
  })
  switch (step.kind) {
    case 'formula':
      return { ...step, text: text(step.text) }
    case 'where':
      return { ...step, condition: text(step.condition) }
    case 'selection':
      return { ...step, rows: rows(step.rows) }
    case 'distinct':
    case 'remove':
      return { ...step, columns: step.columns.map(name) }
    case 'rename':
      return { ...step, renames: step.renames.map(({ from, to }) => ({ from: name(from), to })) }
    case 'correct':
      return {
        ...step,
        corrections: step.corrections.map((old) => ({ ...old, column: name(old.column), row: rows(old.row) }))
      }
    case 'summarise':
      return { ...step, keys: step.keys.map(name), summary: summary(step.summary) }
    case 'join':
      return { ...step, on: step.on.map(({ own, other }) => ({ own: name(own), other })) }
    case 'earlier':
      return {
        ...step,
        time: name(step.time),
        groups: step.groups.map(name),
        values: step.values.map((value) => ({ ...value, column: name(value.column) }))
      }
  }
}

/** Replaces one step of a list. A rename is followed until a later step makes a column of the old name again. */
export function withStepReplaced(steps: Step[], index: number, step: Step): Step[] {
  let renames = renamesBetweenNames(namesMadeBy(steps[index]), namesMadeBy(step))
  const later = steps.slice(index + 1).map((laterStep) => {
    const renamed = renames.reduce(withRename, laterStep)
    renames = renames.filter(({ from }) => !namesMadeBy(laterStep).includes(from))
    return renamed
  })
  return [...steps.slice(0, index), step, ...later]
}

/** True if a step names this column of the table that it works on. */
export function readsColumn(step: Step, name: string): boolean {
  // `withRename` knows every place where a step can name a column, so test whether a rename would change the step.
  return canonicalJson(withRename(step, { from: name, to: `not ${name}` })) !== canonicalJson(step)
}

/** Follows a column back through the steps that renamed it, to the name that it has in its file. */
export function nameInFile(steps: Step[], name: string): string {
  const renames = activeSteps(steps).flatMap((step) => (step.kind === 'rename' ? step.renames : []))
  return renames.reduceRight((current, { from, to }) => (current === to ? from : current), name)
}

/** Returns the index of the step that computes a formula's column, which later steps may have renamed. */
export function stepOfFormula(steps: Step[], column: string): number {
  return steps.findLastIndex(
    (step, index) =>
      step.kind === 'formula' && !step.off && step.name === nameInFile(steps.slice(index + 1), column)
  )
}
