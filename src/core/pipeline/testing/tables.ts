import { readFileSync } from 'node:fs'
import { Evaluator } from '#operations/evaluate'
import { trainModel } from '#operations/train'
import { seededRandom } from '../../numeric/random'
import { defaultSettings, type FitSettings, type FitWarning } from '../../settings/settings'
import { localEngine } from '../../svm/parallel/local-engine'
import { type Column, MISSING, type Table } from '../../table/table'
import { unattended } from '../../work'
import type { FitOptions } from '../fit'
import type { Model } from '../model'

type Cells = (number | string | null)[]

/** Makes a column of numbers, unless a cell is text. Null is a missing value. */
export function columnOf(name: string, cells: Cells): Column {
  if (cells.every((cell) => typeof cell !== 'string'))
    return {
      name,
      type: 'number',
      values: Float64Array.from(cells, (cell) => (cell as number | null) ?? NaN)
    }
  const levels = [...new Set(cells.filter((cell) => cell !== null).map(String))]
  return {
    name,
    type: 'category',
    levels,
    codes: Int32Array.from(cells, (cell) => (cell === null ? MISSING : levels.indexOf(String(cell))))
  }
}

export function tableOf(cells: Record<string, Cells>): Table {
  const entries = Object.entries(cells)
  return { rowCount: entries[0][1].length, columns: entries.map(([name, column]) => columnOf(name, column)) }
}

/** One of the shipped samples, which are plain enough to split at commas. */
export function sampleTable(name: string): Table {
  const text = readFileSync(new URL(`../../../../resources/samples/${name}.csv`, import.meta.url), 'utf8')
  const [header, ...rows] = text
    .trim()
    .replaceAll('"', '')
    .split('\n')
    .map((line) => line.split(','))
  const read = (cell: string) =>
    cell === 'NA' || cell === '' ? null : Number.isNaN(Number(cell)) ? cell : Number(cell)
  return tableOf(
    Object.fromEntries(header.map((title, index) => [title, rows.map((row) => read(row[index]))]))
  )
}

/** Two numbers and a class "y" that alternates; `signal` moves the first number with the class. */
export function noisyTable(rows: number, signal: number, isPositive = (row: number) => row % 2 === 1): Table {
  const random = seededRandom(5)
  const each = <Value>(make: (row: number) => Value) => Array.from({ length: rows }, (_, row) => make(row))
  return tableOf({
    a: each((row) => random() + (isPositive(row) ? signal : 0)),
    b: each(random),
    y: each((row) => (isPositive(row) ? 'yes' : 'no'))
  })
}

/** Every other column is a feature, and no rows are held out, unless `changes` says otherwise. */
export function settingsFor(table: Table, target: string, changes: Partial<FitSettings> = {}): FitSettings {
  const features = table.columns.map(({ name }) => name).filter((name) => name !== target)
  return { ...defaultSettings, holdout: 0, target, features, ...changes }
}

// eslint-disable-next-line max-params -- Tests in every folder call this, and most of them pass only three arguments.
export function fit(
  table: Table,
  target: string,
  changes: Partial<FitSettings> = {},
  options: FitOptions = {},
  work = unattended
) {
  return trainModel(
    { name: 'test', table },
    settingsFor(table, target, changes),
    { engine: localEngine, work },
    options
  )
}

export async function evaluateModel(table: Table, model: Model) {
  const warnings: FitWarning[] = []
  const scores = await new Evaluator(table, model, localEngine, unattended).evaluations((why) =>
    warnings.push(why)
  )
  return { scores, warnings }
}
