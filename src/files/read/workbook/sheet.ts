import { counted } from '#core/phrases'
import type { Batch, FileCell } from '#core/table/batch'
import { Occurrences } from '#core/table/occurrences'
import type { ReadWarning } from '#core/table/read-options'
import { damaged } from '../bytes/unpack'
import type { ZipEntry } from '../bytes/zip'
import type { GridBatch, GridPass } from '../grid/grid'
import { isoCellText, type NumberFormat } from './number-formats'
import type { SharedStrings } from './shared-strings'
import { streamXml, type XmlListener } from './xml'

const LAST_ROW = 1_048_576
const LAST_COLUMN = 16_384

export function readSheet(
  file: string,
  part: ZipEntry,
  formats: NumberFormat[],
  strings: SharedStrings
): GridPass {
  const sheet = new SheetListener(file, formats)
  async function* batches(): AsyncGenerator<GridBatch> {
    const loading = strings.load()
    try {
      for await (const fraction of streamXml(part, sheet)) {
        const { rows, lines, shared } = sheet.take()
        for (const { row, column, index } of shared) {
          while (index >= strings.texts.length) {
            if ((await loading.next()).done) throw damaged(file)
            // Lets the reader report progress, and be cancelled, while a large table of text loads.
            yield { rows: [], lines: [], fraction }
          }
          row[column] = withPlainLineEnds(strings.texts[index])
        }
        yield { rows, lines, fraction }
      }
    } finally {
      await loading.return(undefined)
    }
  }
  return { batches: batches(), encoding: () => null, warnings: () => sheet.warnings() }
}

/** As in a text file, so that a cell is the same level in both. */
function withPlainLineEnds(text: string): string {
  return text.includes('\r') ? text.replace(/\r+\n?/g, '\n') : text
}

interface SheetBatch extends Batch<FileCell> {
  /** The cells whose text is yet to be looked up. */
  shared: { row: FileCell[]; column: number; index: number }[]
}

/** "AB12" is column 27, counted from 0. */
function columnOf(reference: string): number {
  let column = 0
  for (let at = 0; at < 4 && reference.charCodeAt(at) >= 65; at++)
    column = column * 26 + (reference.charCodeAt(at) & 31)
  return column - 1
}

class SheetListener implements XmlListener {
  readonly texts = {
    names: ['v', 't'],
    add: (text: string, name: string): void => {
      if (name === 'v') this.value += text
      else if (!this.phonetic) this.inline += text
    }
  }
  private batch: SheetBatch = { rows: [], lines: [], shared: [] }
  private row: FileCell[] = []
  private line = 0
  private column = -1
  private cell: Record<string, string | undefined> = {}
  private value = ''
  private inline = ''
  private formula = false
  private phonetic = false
  private readonly uncalculated = new Occurrences()
  private readonly hidden = new Occurrences()
  private readonly merged = new Occurrences()

  constructor(
    private readonly file: string,
    private readonly formats: NumberFormat[]
  ) {}

  take(): SheetBatch {
    const { batch } = this
    this.batch = { rows: [], lines: [], shared: [] }
    return batch
  }

  open(name: string, attributes: () => Record<string, string | undefined>): void {
    if (name === 'c') {
      this.cell = attributes()
      this.column = this.cell.r ? columnOf(this.cell.r) : this.column + 1
      this.value = this.inline = ''
      this.formula = false
    } else if (name === 'row') this.startRow(attributes())
    else if (name === 'f') this.formula = true
    else if (name === 'rPh') this.phonetic = true
    else if (name === 'mergeCell') this.noteMerge(attributes().ref ?? '')
  }

  close(name: string): void {
    if (name === 'c') this.endCell()
    else if (name === 'rPh') this.phonetic = false
    else if (name === 'row') this.addRow(this.row.length > 0 ? this.row : [''], this.line)
  }

  private startRow({ r, hidden }: Record<string, string | undefined>): void {
    const line = r === undefined ? this.line + 1 : Number(r)
    if (!Number.isInteger(line) || line <= this.line || line > Math.max(LAST_ROW, this.line + 1))
      throw damaged(this.file)
    while (++this.line < line) this.addRow([''], this.line)
    if (hidden === '1' || hidden === 'true') this.hidden.add(line)
    this.row = []
    this.column = -1
  }

  private addRow(row: FileCell[], line: number): void {
    this.batch.rows.push(row)
    this.batch.lines.push(line)
  }

  /** Some programs write both a value and inline text. The cell's type says which of them counts. */
  private textOf(type: string): string {
    const { value, inline } = this
    if (type === 'd') return isoCellText(value || inline)
    return withPlainLineEnds(type === 'inlineStr' ? inline || value : value || inline)
  }

  private endCell(): void {
    const { row, column } = this
    const { t: type = 'n', s: style } = this.cell
    const text = this.textOf(type)
    if (text === '') {
      if (this.formula && type !== 'str') this.uncalculated.add(this.line)
      return
    }
    if (column < 0 || column >= LAST_COLUMN) throw damaged(this.file)
    while (row.length < column) row.push('')
    row[column] = text
    const value = type === 'n' || type === 's' ? Number(text) : NaN
    if (type === 'b') row[column] = text === '0' || text === 'false' ? 'FALSE' : 'TRUE'
    else if (type === 's') {
      if (!Number.isInteger(value) || value < 0) throw damaged(this.file)
      this.batch.shared.push({ row, column, index: value })
    } else if (Number.isFinite(value)) row[column] = this.formats[Number(style ?? 0)]?.(value) ?? value
  }

  private noteMerge(range: string): void {
    const [top, bottom] = range.match(/\d+/g) ?? []
    if (top !== bottom) this.merged.add(Number(top), range)
  }

  warnings(): ReadWarning[] {
    const { uncalculated, hidden, merged } = this
    return [
      ...uncalculated.warning(
        'uncalculated-formulas',
        `The workbook stores no result for ${counted(uncalculated.count, 'formula')}, on ${uncalculated.lines}, so gaps stand there. Open it in a spreadsheet and save it again.`
      ),
      ...hidden.warning(
        'hidden-rows',
        `The sheet hides or filters out ${counted(hidden.count, 'row')}, which Margin read like the others: ${hidden.lines}.`
      ),
      ...merged.warning(
        'merged-cells',
        `Some cells are merged across rows: ${merged.cells}. Only the first row of each holds the value, and the rest are gaps. Unmerge and fill them in the spreadsheet if that is wrong.`
      )
    ]
  }
}
