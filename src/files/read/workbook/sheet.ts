// Parses a worksheet's XML into rows of cells. See ECMA-376, part 1, 18.3 for the elements and attributes.
import { counted } from '#core/phrases'
import type { Batch, FileCell } from '#core/table/batch'
import { Occurrences } from '#core/table/occurrences'
import type { ReadWarning } from '#core/table/read-options'
import { damagedError } from '../bytes/packed-source'
import type { ZipEntry } from '../bytes/zip'
import { type GridBatch, type GridPass, withPlainLineEnds } from '../grid/grid'
import { isoCellText, type NumberFormat } from './number-formats'
import type { SharedStrings } from './shared-strings'
import { isXmlTrue, streamXml, type XmlAttributes, type XmlListener } from './xml'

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
            const { done } = await loading.next()
            if (done) throw damagedError(file)
            // An empty batch allows progress reports and cancellation while a large shared string table loads.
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

interface SheetBatch extends Batch<FileCell> {
  /** The cells whose text is yet to be looked up. */
  shared: { row: FileCell[]; column: number; index: number }[]
}

const CHAR_A = 65
/** The low five bits of a letter's code are its place in the alphabet, in either case. */
const LETTER_BITS = 31
const MAX_LETTERS = 4

/** "AB12" is in column 27, counted from 0. */
function columnOfReference(reference: string): number {
  let column = 0
  for (let at = 0; at < MAX_LETTERS && reference.charCodeAt(at) >= CHAR_A; at++)
    column = column * 26 + (reference.charCodeAt(at) & LETTER_BITS)
  return column - 1
}

/** The values of a cell's attribute `t`. */
const CELL_TYPE = {
  number: 'n',
  boolean: 'b',
  isoDate: 'd',
  sharedString: 's',
  inlineString: 'inlineStr',
  formulaString: 'str'
}

/**
 * A <row> holds cells <c>. Each may have a formula <f>, a value <v> and inline text <t>, with phonetic hints in <rPh>.
 */
class SheetListener implements XmlListener {
  readonly texts = {
    names: ['v', 't'],
    add: (text: string, name: string): void => {
      if (name === 'v') this.valueText += text
      else if (!this.isPhonetic) this.inlineText += text
    }
  }
  private batch: SheetBatch = { rows: [], lines: [], shared: [] }
  private row: FileCell[] = []
  private line = 0
  private column = -1
  private cellAttributes: XmlAttributes = {}
  private valueText = ''
  private inlineText = ''
  private hasFormula = false
  private isPhonetic = false
  private readonly uncalculated = new Occurrences()
  private readonly hidden = new Occurrences()
  private readonly merged = new Occurrences()

  constructor(
    private readonly file: string,
    private readonly formats: NumberFormat[]
  ) {}

  /** Returns the rows that have ended since the last call. */
  take(): SheetBatch {
    const { batch } = this
    this.batch = { rows: [], lines: [], shared: [] }
    return batch
  }

  open(name: string, attributes: () => XmlAttributes): void {
    if (name === 'c') this.startCell(attributes())
    else if (name === 'row') this.startRow(attributes())
    else if (name === 'f') this.hasFormula = true
    else if (name === 'rPh') this.isPhonetic = true
    else if (name === 'mergeCell') this.noteMerge(attributes().ref ?? '')
  }

  close(name: string): void {
    if (name === 'c') this.endCell()
    else if (name === 'rPh') this.isPhonetic = false
    else if (name === 'row') this.addRow(this.row.length > 0 ? this.row : [''], this.line)
  }

  private startRow({ r: rowNumber, hidden }: XmlAttributes): void {
    const line = rowNumber === undefined ? this.line + 1 : Number(rowNumber)
    if (!Number.isInteger(line) || line <= this.line || line > Math.max(LAST_ROW, this.line + 1))
      throw damagedError(this.file)
    // A sheet does not store its empty rows.
    for (let skipped = this.line + 1; skipped < line; skipped++) this.addRow([''], skipped)
    if (isXmlTrue(hidden)) this.hidden.add(line)
    this.line = line
    this.row = []
    this.column = -1
  }

  private addRow(row: FileCell[], line: number): void {
    this.batch.rows.push(row)
    this.batch.lines.push(line)
  }

  private startCell(attributes: XmlAttributes): void {
    const { r: reference } = attributes
    this.cellAttributes = attributes
    this.column = reference ? columnOfReference(reference) : this.column + 1
    this.valueText = ''
    this.inlineText = ''
    this.hasFormula = false
  }

  /** Some programs write both a value and inline text. The cell's type determines which is used. */
  private cellTextFor(type: string): string {
    const { valueText, inlineText } = this
    if (type === CELL_TYPE.isoDate) return isoCellText(valueText || inlineText)
    return withPlainLineEnds(
      type === CELL_TYPE.inlineString ? inlineText || valueText : valueText || inlineText
    )
  }

  private endCell(): void {
    const { row, column } = this
    const { t: type = CELL_TYPE.number, s: style } = this.cellAttributes
    const text = this.cellTextFor(type)
    if (text === '') {
      if (this.hasFormula && type !== CELL_TYPE.formulaString) this.uncalculated.add(this.line)
      return
    }
    if (column < 0 || column >= LAST_COLUMN) throw damagedError(this.file)
    while (row.length < column) row.push('')
    row[column] = text
    if (type === CELL_TYPE.number) {
      const value = Number(text)
      const format = this.formats[Number(style ?? 0)]
      if (Number.isFinite(value)) row[column] = format ? format(value) : value
    } else if (type === CELL_TYPE.sharedString) {
      const index = Number(text)
      if (!Number.isInteger(index) || index < 0) throw damagedError(this.file)
      this.batch.shared.push({ row, column, index })
    } else if (type === CELL_TYPE.boolean) {
      row[column] = text === '0' || text === 'false' ? 'FALSE' : 'TRUE'
    }
  }

  /** Notes cells such as A2:A5, which are merged across rows. */
  private noteMerge(cells: string): void {
    const [top, bottom] = cells.match(/\d+/g) ?? []
    if (top !== bottom) this.merged.add(Number(top), cells)
  }

  warnings(): ReadWarning[] {
    const { uncalculated, hidden, merged } = this
    return [
      ...uncalculated.warnIfAny(
        'uncalculated-formulas',
        `The workbook stores no result for ${counted(uncalculated.count, 'formula')}, on ${uncalculated.lineList}, so those cells are missing. Open the file in a spreadsheet and save it again.`
      ),
      ...hidden.warnIfAny(
        'hidden-rows',
        `The sheet hides or filters out ${counted(hidden.count, 'row')}, which Margin read like the others: ${hidden.lineList}.`
      ),
      ...merged.warnIfAny(
        'merged-cells',
        `Some cells are merged across rows: ${merged.cellList}. Only the first row of each holds the value, and the rest are missing. Unmerge and fill them in the spreadsheet if that is wrong.`
      )
    ]
  }
}
