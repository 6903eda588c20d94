// Reads a target column as classes, and chooses the positive class.
import { MarginError } from '../errors'
import { counted, quotedList } from '../phrases'
import { compareNames } from '../table/compare-names'
import { type Column, MISSING, hasLevels } from '../table/table'
import { type ClassTarget, MAX_CLASSES } from './target'

/** Reads a column as classes. `rows` lists the rows in which it is not missing. */
export function readClassTarget(column: Column, rows: Int32Array, positive: string | null): ClassTarget {
  const { name } = column
  const cells = hasLevels(column) ? column.codes : column.values
  const counts = new Map<number, number>()
  for (const row of rows) counts.set(cells[row], (counts.get(cells[row]) ?? 0) + 1)
  if (counts.size > MAX_CLASSES) throw tooManyClasses(column, counts.size)

  const found = [...counts]
    .map(([cell, count]) => ({ cell, count, name: hasLevels(column) ? column.levels[cell] : String(cell) }))
    .sort((a, b) => compareNames(a.name, b.name))
  if (found.length === 1) {
    throw new MarginError(
      'one-class',
      `“${name}” has only one class, “${found[0].name}”. A model needs at least two classes to tell apart.`
    )
  }
  // The call is needed with more than two classes too, because it throws if the user's class does not exist.
  const positiveLabel = positiveIndex(name, found, positive)
  if (found.length === 2 && positiveLabel === 0) found.reverse()

  const labelOf = new Map(found.map(({ cell }, label) => [cell, label]))
  const labels = new Int32Array(cells.length).fill(MISSING)
  for (const row of rows) labels[row] = labelOf.get(cells[row]) ?? MISSING
  return { task: 'classify', name, rows, classes: found.map((entry) => entry.name), labels }
}

/** Each key is a pair of answers in alphabetical order, and its value is the answer that means yes. */
const YES_BY_PAIR = new Map([
  ['n,y', 'y'],
  ['f,t', 't'],
  ['j,n', 'j'],
  ['ja,nein', 'ja'],
  ['ja,nee', 'ja'],
  ['ja,nej', 'ja'],
  ['non,oui', 'oui'],
  ['no,si', 'si'],
  ['no,sí', 'sí'],
  ['no,sì', 'sì'],
  ['não,sim', 'sim']
])

/** The positive class is the user's choice, or else the one that means yes, or else the rarer of the first two. */
function positiveIndex(
  target: string,
  classes: { name: string; count: number }[],
  chosen: string | null
): number {
  const names = classes.map(({ name }) => name)
  if (chosen !== null) return indexOfClass(target, names, chosen)
  const affirmative = names.findIndex((name) => /^(yes|true|1)$/i.test(name))
  if (affirmative >= 0) return affirmative
  // A single letter means yes only if the other class is its opposite. T could also be a type of tumour, and J a grade.
  const pair = names
    .map((name) => name.toLowerCase())
    .sort()
    .join()
  const yes = YES_BY_PAIR.get(pair)
  if (yes) return names.findIndex((name) => name.toLowerCase() === yes)
  return classes[0].count < classes[1].count ? 0 : 1
}

function tooManyClasses(column: Column, count: number): MarginError {
  const cause = `“${column.name}” has ${counted(count, 'class', 'classes')}, and Margin fits at most ${MAX_CLASSES}, since each pair needs its own machine.`
  if (hasLevels(column))
    return new MarginError(
      'too-many-classes',
      `${cause} Choose another target, or filter the rows down to the main classes.`
    )
  return new MarginError(
    'too-many-classes',
    `${cause} Its values are numbers, so regression fits it better.`,
    {
      remedies: [{ label: 'Use regression', change: { task: 'regress' } }]
    }
  )
}

/** Returns a class's name in a form that ignores case, padding and the spelling of a number. */
function normaliseClassName(name: string): string {
  const isNumber = name.trim() !== '' && Number.isFinite(Number(name))
  return isNumber ? String(Number(name)) : name.trim().toLowerCase()
}

/** Finds a class that the user named. Without an exact match, ignores case, padding and the spelling of a number. */
export function indexOfClass(target: string, classes: string[], name: string): number {
  if (classes.includes(name)) return classes.indexOf(name)
  const index = classes.map(normaliseClassName).indexOf(normaliseClassName(name))
  if (index >= 0) return index
  throw new MarginError(
    'unknown-class',
    `“${target}” has no class “${name}”. Its classes are ${quotedList(classes, 12)}.`
  )
}
