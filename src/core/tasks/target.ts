import { MarginError } from '../errors'
import { counted, quotedList } from '../phrases'
import type { FitSettings } from '../settings/settings'
import { compareNames } from '../table/compare-names'
import { type Column, columnNamed, GAP, hasLevels, type Table } from '../table/table'

export const MOST_CLASSES = 200
const MOST_NUMBERED_CLASSES = 10

interface KnownRows {
  name: string
  /** The rows that have a value. Only these are fitted or scored. */
  rows: Int32Array
}

/** With two classes the positive one comes second; more are in the order of their names. */
export interface ClassTarget extends KnownRows {
  task: 'classify'
  classes: string[]
  /** By table row; GAP where there is no value. */
  labels: Int32Array
}

export interface NumberTarget extends KnownRows {
  task: 'regress'
  values: Float64Array
}

export type Target = ClassTarget | NumberTarget

/** Text, or whole numbers with few values, means classes. */
function naturalTask(column: Column): Target['task'] {
  if (hasLevels(column)) return 'classify'
  const seen = new Set<number>()
  for (const value of column.values) {
    if (Number.isNaN(value)) continue
    if (!Number.isInteger(value) || seen.add(value).size > MOST_NUMBERED_CLASSES) return 'regress'
  }
  return 'classify'
}

export function readTarget(
  table: Table,
  settings: Pick<FitSettings, 'target' | 'task' | 'positive'>
): Target {
  const column = columnNamed(table, settings.target)
  const { name } = column
  if (column.type === 'date') {
    throw new MarginError(
      'bad-target',
      `“${name}” holds dates. Choose a column of classes or numbers to predict.`
    )
  }
  const rows = rowsWithValue(column)
  if (rows.length === 0)
    throw new MarginError('bad-target', `“${name}” is empty in every row. Choose another target.`)
  if ((settings.task ?? naturalTask(column)) === 'classify')
    return classTarget(column, rows, settings.positive)
  if (hasLevels(column)) {
    throw new MarginError('bad-target', `Regression needs numbers, and “${name}” holds text.`, {
      remedies: [{ label: 'Predict its classes', change: { task: null } }]
    })
  }
  return { task: 'regress', name, rows, values: column.values }
}

export function countByClass(target: ClassTarget, rows: Int32Array): number[] {
  const counts = target.classes.map(() => 0)
  for (const row of rows) counts[target.labels[row]]++
  return counts
}

function rowsWithValue(column: Column): Int32Array {
  const cells = hasLevels(column) ? column.codes : column.values
  const gap = hasLevels(column) ? GAP : NaN
  const rows = new Int32Array(cells.length)
  let count = 0
  for (let row = 0; row < cells.length; row++) if (!Object.is(cells[row], gap)) rows[count++] = row
  return rows.slice(0, count)
}

function classTarget(column: Column, rows: Int32Array, positive: string | null): ClassTarget {
  const { name } = column
  const cells = hasLevels(column) ? column.codes : column.values
  const counts = new Map<number, number>()
  for (const row of rows) counts.set(cells[row], (counts.get(cells[row]) ?? 0) + 1)
  if (counts.size > MOST_CLASSES) throw tooManyClasses(column, counts.size)

  const found = [...counts]
    .map(([cell, count]) => ({ cell, count, name: hasLevels(column) ? column.levels[cell] : String(cell) }))
    .sort((a, b) => compareNames(a.name, b.name))
  if (found.length === 1) {
    throw new MarginError(
      'one-class',
      `“${name}” has only one class, “${found[0].name}”. A model needs at least two classes to tell apart.`
    )
  }
  if (positiveIndex(name, found, positive) === 0 && found.length === 2) found.reverse()

  const labelOf = new Map(found.map(({ cell }, label) => [cell, label]))
  const labels = new Int32Array(cells.length).fill(GAP)
  for (const row of rows) labels[row] = labelOf.get(cells[row]) ?? GAP
  return { task: 'classify', name, rows, classes: found.map((entry) => entry.name), labels }
}

/** The user's choice, else yes/true/1, else the rarer of the first two. */
function positiveIndex(
  target: string,
  classes: { name: string; count: number }[],
  chosen: string | null
): number {
  const names = classes.map(({ name }) => name)
  if (chosen !== null) return indexOfClass(target, names, chosen)
  const affirmative = names.findIndex((name) => /^(yes|true|1)$/i.test(name))
  if (affirmative >= 0) return affirmative
  return classes[0].count < classes[1].count ? 0 : 1
}

/** Finds a class that the user named, forgiving its case and the spelling of a number. */
export function indexOfClass(target: string, classes: string[], name: string): number {
  const loosely = (text: string): string =>
    text.trim() && Number.isFinite(Number(text)) ? String(Number(text)) : text.trim().toLowerCase()
  const index = classes.includes(name) ? classes.indexOf(name) : classes.map(loosely).indexOf(loosely(name))
  if (index >= 0) return index
  throw new MarginError(
    'unknown-class',
    `“${target}” has no class “${name}”. Its classes are ${quotedList(classes, 12)}.`
  )
}

function tooManyClasses(column: Column, count: number): MarginError {
  const cause = `“${column.name}” has ${counted(count, 'class', 'classes')}, and Margin fits at most ${MOST_CLASSES}, since each pair needs its own machine.`
  return hasLevels(column)
    ? new MarginError(
        'too-many-classes',
        `${cause} Choose another target, or filter the rows down to the main classes.`
      )
    : new MarginError('too-many-classes', `${cause} Its values are numbers, so regression fits it better.`, {
        remedies: [{ label: 'Use regression', change: { task: 'regress' } }]
      })
}

/** A class is rare with under a fifth of an even share: a tenth of the rows, for two classes. */
export const RARE_SHARE = 0.2
