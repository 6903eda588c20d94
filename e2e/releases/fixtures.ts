// What a release's fixtures are made from, and how their writer and their tests both read results.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { command, expect, type Margin } from '../harness'

export const fixture = (...names: string[]) => join(import.meta.dirname, '..', 'fixtures', ...names)
export const libraryOf = (margin: Margin) => join(margin.dataFolder, 'library.sqlite')

/** Generated: Windows-1252, semicolons, decimal commas, dates, missing values, −999 and a category of 135 levels. */
export const customers = fixture('customers.csv')
/** Has empty cells, a missing-value code and unseen levels. */
export const newCustomers = fixture('new-customers.csv')

export function succeed(...words: string[]): string {
  const run = command(...words)
  expect(run.status, run.stderr).toBe(0)
  return run.stdout
}

/** The cells that a prediction adds, with their header. The wording of the note may change. */
export function answersIn(csv: string): (string | number)[][] {
  const lines = csv.trim().split(/\r?\n/)
  const header = lines[0].split(',')
  const first = header.indexOf('prediction')
  const end = header.indexOf('note')
  return lines.map((line) =>
    line
      .split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/)
      .slice(first, end)
      .map((cell) => (Number.isNaN(Number(cell)) ? cell : Number(cell)))
  )
}

export async function answersInWindow(margin: Margin, modelId: number) {
  const { handle } = await margin.choose(newCustomers)
  await margin.dialogs.save(margin.file('scored.csv'))
  await margin.call('predict.export', {
    resultKey: `${handle} ${modelId}`,
    scoring: { modelId, rows: { from: 'file', file: handle, options: {} }, mapping: [] },
    view: null,
    format: 'csv',
    name: 'scored',
    rowCount: 4
  })
  return answersIn(readFileSync(margin.file('scored.csv'), 'utf8'))
}

export function flagsOf(subcommand: string): string[] {
  return [...new Set(succeed(subcommand, '--help').match(/(?<=^ {2}(?:-\w, )?)--?[\w-]+/gm))]
}
