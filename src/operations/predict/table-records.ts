// Presents a table that is in memory as the records of a file, so that it is scored in the same way.
import { withoutRoundingError } from '#core/numeric/digits'
import { cellText, type RowBatch } from '#core/table/batch'
import type { AppliedChoices, ReadWarning } from '#core/table/read-options'
import { cellAt, type Column, hasLevels, type Table } from '#core/table/table'
import { createValueParser, NotationSurvey, type ValueParser } from '#core/table/value-parser'
import type { Work } from '#core/work'
import type { Records } from '#files/read/records'

const CELLS_IN_A_BATCH = 50_000
const HINTS = { storesNumbers: true, usesSemicolons: false, impliesDecimalPoint: true }

function textAt(column: Column, row: number): string {
  const cell = cellAt(column, row)
  if (typeof cell !== 'number') return cell ?? ''
  return cellText(column.computed ? withoutRoundingError(cell) : cell)
}

/** `warnings` are about the files that the table was read from. */
export function tableRecords({ columns, rowCount }: Table, warnings: ReadWarning[], work: Work): Records {
  const names = columns.map(({ name }) => name)
  const parsers: ValueParser[] = []

  function choices(index: number): AppliedChoices {
    const { name } = columns[index]
    return hasLevels(columns[index]) ? { name } : { name, decimalMark: '.', dateOrder: 'ymd' }
  }

  async function* batches(): AsyncGenerator<RowBatch> {
    const batchRows = Math.ceil(CELLS_IN_A_BATCH / columns.length)
    for (let first = 0; first < rowCount; first += batchRows) {
      await work.checkpoint()
      const end = Math.min(rowCount, first + batchRows)
      const rows = Array.from({ length: end - first }, (_, at) =>
        columns.map((column) => textAt(column, first + at))
      )
      // The lines are those of a file with a header.
      yield { rows, lines: rows.map((_, at) => first + at + 2), ragged: [], fraction: end / rowCount }
    }
  }

  async function surveyFile(): Promise<NotationSurvey> {
    const survey = new NotationSurvey(columns.length, HINTS)
    for await (const batch of batches()) survey.add(batch)
    return survey
  }

  return {
    names,
    header: names,
    choices,
    batches,
    parser(column, expected) {
      const parser = createValueParser({ column, expected, choices: choices(column), surveyFile })
      parsers.push(parser)
      return parser
    },
    warnings: () => [...warnings, ...parsers.flatMap((parser) => parser.warnings())]
  }
}
