import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import type { Bench } from './bench'
import { findDataset, type Dataset, type DatasetName } from './datasets'
import { generateDataset } from './generated'

export interface FitCase {
  name: string
  /** Each group has its targets, except "other", which shows whether the speed holds on further tables. */
  group: 'rbf' | 'categories' | 'linear' | 'other'
  dataset: Dataset
  kernel: 'rbf' | 'linear'
  cost: number
}

/** Writes the letters as two classes, A to M against the rest. */
function halvedLetters(bench: Bench): Dataset | null {
  const letters = findDataset(bench, 'letter')
  if (!letters) return null
  const bytes = readFileSync(letters.path)
  const text = (letters.path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString()
  const path = join(bench.scratch, 'letter-halves.csv')
  writeFileSync(
    path,
    text.replace(/\b[A-Z]\b/g, (letter) => (letter <= 'M' ? 'early' : 'late'))
  )
  return { ...letters, path }
}

/** Lists the cases whose data is at hand, and that --only lets run. */
export function fitCases(bench: Bench): FitCase[] {
  const cases: FitCase[] = []
  const add = (group: FitCase['group'], title: string, dataset: Dataset | null, costs: number[]): void => {
    const kernel = group === 'linear' ? 'linear' : 'rbf'
    for (const cost of costs)
      if (dataset) cases.push({ name: `${title}, ${kernel}, C = ${cost}`, group, dataset, kernel, cost })
  }
  const addNamed = (group: FitCase['group'], names: DatasetName[], costs: number[]): void =>
    names.forEach((name) => add(group, name, findDataset(bench, name), costs))
  addNamed('rbf', ['spam', 'churn', 'satellite', 'letter'], [1, 10])
  add('rbf', 'letter A–M', halvedLetters(bench), [1, 10])
  addNamed('rbf', ['shuttle', 'fashion'], [1, 10])
  addNamed('categories', ['churn'], [100])
  addNamed('categories', ['calls', 'ames', 'caravan'], [10, 100])
  add('categories', '180 of 0/1', generateDataset(bench, { rows: 3200, numbers: 0, flags: 180 }), [10, 100])
  addNamed('linear', ['spam', 'churn'], [1, 100])
  addNamed('other', ['concrete'], [1, 10])
  add('other', '3,000 rows', generateDataset(bench, { rows: 3000, numbers: 20 }), [1])
  add('other', 'mostly one-hot', generateDataset(bench, { rows: 6000, numbers: 2, categories: 20 }), [1])
  return cases.filter(({ name }) => bench.wants(name))
}
