// The exports that were asked for, each with what its file must hold.
import { readFileSync } from 'node:fs'
import type { ModelSummary } from '#contract/models'
import { type ModelFacts, modelFacts } from '#core/pipeline/facts'
import { decodeModelFile } from '#files/model-file/model-file'
import { expect, type Margin } from '../harness'
import { parseRows } from './reference'
import type { Tally } from './tally'

export type FileCheck = (path: string) => void

const ENDED = /^Exported |^Exporting .* (failed|was cancelled)\./

function identityOf({ settings, threshold, fingerprint, trainingRows }: ModelFacts): object {
  return { settings, threshold, fingerprint, trainingRows }
}

export function isModelFileOf(model: ModelSummary): FileCheck {
  return (path) => {
    const exported = modelFacts(decodeModelFile(readFileSync(path), path).model)
    expect(identityOf(exported), 'The exported model must be the named one').toEqual(identityOf(model))
  }
}

export function isReportWith(words: string[]): FileCheck {
  return (path) => {
    const page = readFileSync(path, 'utf8')
    const missing = [...words, '</html>'].filter((word) => !page.includes(word))
    expect(missing, 'The report must be on the named model').toEqual([])
  }
}

export function hasPredictions(expected: Record<string, string>[]): FileCheck {
  return (path) => {
    const rows = parseRows(readFileSync(path, 'utf8'), ',')
    const headings = Object.keys(expected[0])
    const answersOf = (row: Record<string, string>): string => headings.map((heading) => row[heading]).join()
    expect(rows.map(answersOf), 'The exported rows must be the named model’s').toEqual(
      expected.map(answersOf)
    )
  }
}

export function hasRowCountAmong(counts: number[]): FileCheck {
  return (path) => expect(counts).toContain(parseRows(readFileSync(path, 'utf8'), ',').length)
}

export class ExportChecks {
  /** By the file's name. Null where the model was deleted before its results could be asked for. */
  private readonly checks = new Map<string, FileCheck | null>()
  private asked = 0
  private dialogsAnswered = 0
  private ended = 0

  constructor(
    private readonly margin: Margin,
    private readonly tally: Tally
  ) {}

  /** Names the file of the export that has just been asked for, unless that ends before its dialog opens. */
  async answer(check: FileCheck | null): Promise<void> {
    const { dialogs, page } = this.margin
    this.asked++
    const hasDialog = async (): Promise<boolean> =>
      (await dialogs.shown()).filter(({ kind }) => kind === 'save').length > this.dialogsAnswered
    const haveAllEnded = async (): Promise<boolean> => {
      const toasts = await page.evaluate<string[]>('user.toasts')
      return this.ended + toasts.filter((toast) => ENDED.test(toast)).length === this.asked
    }
    await expect
      .poll(async () => (await hasDialog()) || haveAllEnded(), { intervals: [20], timeout: 120_000 })
      .toBe(true)
    if (!(await hasDialog())) return
    const name = `export ${++this.dialogsAnswered}`
    this.checks.set(name, check)
    await dialogs.save(this.margin.file(name))
  }

  /** Each export has said how it ended, and each file is right. `toasts` are those since the last check. */
  check(toasts: string[]): void {
    const endings = toasts.filter((toast) => ENDED.test(toast))
    this.ended += endings.length
    expect(this.ended, toasts.join('\n')).toBe(this.asked)
    for (const ending of endings) {
      const [, name, number] = ending.match(/ to “((export \d+).*)”\.$/) ?? []
      const check = name ? this.checks.get(number) : null
      check?.(this.margin.file(name))
      this.tally.add(
        !name ? 'exports reported as not done' : check ? 'exports checked' : 'exports of deleted models'
      )
    }
  }
}
