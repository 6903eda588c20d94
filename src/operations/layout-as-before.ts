// Decides which layout options of an earlier file also apply to a new file, by trying them on the new file.
import { canonicalJson } from '#core/canonical-json'
import { MarginError } from '#core/errors'
import type { EarlierReading } from '#core/steps/document'
import type { Batch } from '#core/table/batch'
import { isMissingAmongValues } from '#core/table/missing-markers'
import { isNumber } from '#core/table/parse-number'
import { declaresShape, mergeReadOptions, type ReadOptions } from '#core/table/read-options'
import type { Work } from '#core/work'
import type { Source } from '#files/read/bytes/source'
import { type OpenTable, openTable } from '#files/read/formats'
import { filledCells } from '#files/read/grid/grid'
import { countFound, linesAboveHeader, readFirstLines, type WantedColumns } from './find-header'

/** One way to read the file. */
interface Layout {
  options: ReadOptions
  reader: OpenTable
  /** The number of the earlier file's columns that this layout finds. */
  foundCount: number
}

const NUMBERED_COLUMN = /^column (\d+)$/

/**
 * Returns null if the attempt fails with a `MarginError` other than a cancellation, so that the search can continue.
 */
function unlessRefused<Value>(attempt: Promise<Value>): Promise<Value | null> {
  return attempt.catch((error: unknown) => {
    if (error instanceof MarginError && error.code !== 'cancelled') return null
    throw error
  })
}

/** Counts the sampled rows that have one cell per column, and no cell that is still enclosed in quotes. */
function countCleanRows({ reader: { head, names } }: Layout): number {
  const isQuoted = (cell: string): boolean => /^(["']).*\1$/.test(cell)
  return head.rows.filter((row) => row.length === names.length && !row.some(isQuoted)).length
}

function hasPlainHeader({ reader: { header } }: Layout): boolean {
  return header !== null && !header.some(isNumber)
}

/** Returns the distinct option sets to try. Each keeps fewer of the earlier options, and leaves more to detection. */
function candidateOptions(earlier: ReadOptions): ReadOptions[] {
  const { columns, renames, ...all } = earlier
  const { skipLines, header, width, ...withoutPosition } = all
  const { encoding, separator, quote, ...withoutDialect } = withoutPosition
  const { sheet, ...withoutSheet } = withoutDialect
  const candidates = [all, withoutPosition, withoutDialect, withoutSheet]
  const byContent = new Map(candidates.map((options) => [canonicalJson(options), options]))
  return [...byContent.values()]
}

class LayoutSearch {
  private readonly wanted: WantedColumns
  private readonly hadHeader: boolean

  constructor(
    private readonly source: Source,
    private readonly before: EarlierReading,
    private readonly chosen: ReadOptions,
    private readonly work: Work
  ) {
    const names = before.columns.map(({ name }) => name)
    this.wanted = { names, renames: [...(chosen.renames ?? []), ...(before.options.renames ?? [])] }
    this.hadHeader = !names.every((name) => NUMBERED_COLUMN.test(name))
  }

  async findBest(): Promise<Layout> {
    const candidates = candidateOptions(this.before.options)
    const layouts: Layout[] = []
    for (const options of candidates) {
      const opened = await unlessRefused(this.open(options))
      if (!opened) continue
      const layout = await this.withStartFound(opened)
      layouts.push(layout)
      if (this.findsAllColumns(layout)) break
    }
    // Every attempt failed. Repeat the attempt with the fewest options, so that its error is thrown.
    if (layouts.length === 0) return this.open(candidates[candidates.length - 1])

    const best = layouts.reduce((one, other) => (other.foundCount > one.foundCount ? other : one))
    if (best.foundCount > 0) return this.withEncodingChecked(await this.withQuoteChecked(best))
    // No known column name was found, so there is no evidence that the earlier options apply. Prefer detection.
    const inSameSheet = layouts.filter(({ options }) => options.sheet === best.options.sheet)
    return inSameSheet.findLast(hasPlainHeader) ?? inSameSheet[inSameSheet.length - 1]
  }

  private findsAllColumns({ foundCount }: Layout): boolean {
    return foundCount === this.wanted.names.length
  }

  private async open(earlier: ReadOptions): Promise<Layout> {
    const options = mergeReadOptions(earlier, { ...this.chosen, columns: undefined, renames: undefined })
    const reader = await openTable(this.source, options, { work: this.work, headOnly: true })
    return { options, reader, foundCount: countFound(this.wanted, reader.names) }
  }

  /** Searches for the table's first line, because the number of title lines may have changed. */
  private async withStartFound(layout: Layout): Promise<Layout> {
    const { options, reader } = layout
    if (this.chosen.skipLines !== undefined || declaresShape(reader.format)) return layout
    const isSettled = this.hadHeader ? this.findsAllColumns(layout) : options.skipLines === undefined
    if (isSettled) return layout

    const separator = reader.layout.separator ?? undefined
    const top = await unlessRefused(readFirstLines(this.source, { ...options, separator }, this.work))
    if (!top) return layout
    const skipLines = this.hadHeader
      ? linesAboveHeader(top, this.wanted)
      : this.linesAboveData(top, reader.names.length)
    if (skipLines === null || skipLines === reader.layout.skipLines) return layout
    const moved = await unlessRefused(this.open({ ...options, skipLines, header: this.hadHeader }))
    return moved && moved.foundCount >= layout.foundCount ? moved : layout
  }

  /** For a table without a header, counts the lines above the first row with the expected width and numeric columns. */
  private linesAboveData({ rows, lines }: Batch, width: number): number | null {
    const numberColumns = this.before.columns
      .filter(({ type }) => type === 'number')
      .map(({ name }) => Number(NUMBERED_COLUMN.exec(name)?.[1]) - 1)
    if (numberColumns.length === 0) return null
    const isData = (row: string[]): boolean => {
      if (row.length !== width) return false
      const cells = numberColumns.map((place) => row[place] ?? '')
      const lacksOnlyNumbers =
        filledCells(row).length > 1 && cells.every((cell) => cell.trim() === '' || isMissingAmongValues(cell))
      return cells.some(isNumber) || lacksOnlyNumbers
    }
    const first = rows.findIndex(isData)
    return first < 0 ? null : lines[first] - 1
  }

  /** Drops the earlier quote option if detection gives more clean rows. */
  private async withQuoteChecked(layout: Layout): Promise<Layout> {
    const { quote, ...otherOptions } = layout.options
    if (quote === undefined) return layout
    const detected = await unlessRefused(this.open(otherOptions))
    const isBetter =
      detected &&
      detected.foundCount >= layout.foundCount &&
      countCleanRows(detected) > countCleanRows(layout)
    return isBetter ? detected : layout
  }

  /** Drops the earlier encoding option if the new file is valid Unicode, which is very unlikely to happen by chance. */
  private async withEncodingChecked(layout: Layout): Promise<Layout> {
    const { encoding, ...otherOptions } = layout.options
    if (encoding === undefined) return layout
    const detected = await unlessRefused(this.open(otherOptions))
    if (!detected || detected.foundCount < layout.foundCount) return layout
    if (encoding.startsWith('utf')) return detected
    // Keep a legacy encoding if any part of the file is not Unicode.
    const pass = detected.reader.read(this.work)
    for await (const { fraction } of pass.batches()) {
      this.work.report({ message: 'Checking the encoding', fraction })
      if (!pass.encoding()?.startsWith('utf')) return layout
    }
    return detected
  }
}

/** Returns the layout options for a new file, and the file's column names. `chosen` overrides the earlier options. */
export async function layoutAsBefore(
  source: Source,
  before: EarlierReading,
  chosen: ReadOptions,
  work: Work
): Promise<{ options: ReadOptions; names: string[] }> {
  const { options, reader } = await new LayoutSearch(source, before, chosen, work).findBest()
  return { options, names: reader.names }
}
