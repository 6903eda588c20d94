import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Random, seededRandom } from '#core/numeric/random'
import type { Bench } from './bench'
import type { Dataset } from './datasets'

export interface Shape {
  rows: number
  numbers: number
  /** The number of category columns, with twelve levels each. */
  categories?: number
  /** The number of 0/1 columns, in which a quarter of the cells are 1. */
  flags?: number
}

const ROWS_PER_WRITE = 10_000

/** Draws from the standard normal distribution, by the Box–Muller method. */
export function standardNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
}

/** Writes a table of two overlapping classes, whose boundary is a tilted plane with a bend in it. */
export function generateDataset(
  { scratch }: Bench,
  { rows, numbers, categories = 0, flags = 0 }: Shape
): Dataset {
  const random = seededRandom(1, 'benchmark table')
  const normal = (): number => standardNormal(random)
  const drawLine = (): string => {
    const bits = Array.from({ length: flags }, () => (random() < 0.25 ? 1 : 0))
    // Flags and levels count towards the class after scaling to a mean of 0 and a deviation of about 1.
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
  const featureNames = Array.from({ length: numbers + flags + categories }, (_, at) => `x${at}`)
  writeFileSync(path, `${featureNames.join()},label\n`)
  for (let done = 0; done < rows; done += ROWS_PER_WRITE) {
    const lines = Array.from({ length: Math.min(ROWS_PER_WRITE, rows - done) }, drawLine)
    appendFileSync(path, `${lines.join('\n')}\n`)
  }
  return { path, target: 'label' }
}
