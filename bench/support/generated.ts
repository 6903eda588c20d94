import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { seededRandom } from '#core/numeric/random'
import type { Bench } from './bench'
import type { Dataset } from './datasets'

export interface Shape {
  rows: number
  numbers: number
  /** Columns of twelve levels each. */
  categories?: number
  /** Columns of 0 and 1, of which a quarter are 1. */
  flags?: number
}

/** Writes a table of two overlapping classes, whose boundary is a tilted plane with a bend in it. */
export function generateDataset(
  { scratch }: Bench,
  { rows, numbers, categories = 0, flags = 0 }: Shape
): Dataset {
  const random = seededRandom(1, 'benchmark table')
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
  const line = (): string => {
    const bits = Array.from({ length: flags }, () => Number(random() < 0.25))
    const values = [...Array.from({ length: numbers }, normal), ...bits.map((bit) => (bit - 0.25) / 0.43)]
    const levels = Array.from({ length: categories }, () => Math.floor(12 * random()))
    const plane = [...values, ...levels.map((level) => (level - 5.5) / 3.5)].reduce(
      (sum, value, column) => sum + value / (1 + column / 2),
      0
    )
    const label = plane + 0.4 * values[0] * values[1] + 0.3 * normal() > 0 ? 'yes' : 'no'
    return [
      ...values.slice(0, numbers).map((value) => value.toFixed(3)),
      ...bits,
      ...levels.map((level) => `level${level}`),
      label
    ].join()
  }
  const path = join(scratch, `generated-${rows}-${numbers}-${categories}-${flags}.csv`)
  writeFileSync(
    path,
    [...Array.from({ length: numbers + flags + categories }, (_, at) => `x${at}`), 'label\n'].join()
  )
  for (let done = 0; done < rows; done += 10_000)
    appendFileSync(path, Array.from({ length: Math.min(10_000, rows - done) }, line).join('\n') + '\n')
  return { path, target: 'label' }
}
