// Streams rows as a Parquet file, one row group at a time.
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer'
import { MILLISECONDS_PER_DAY } from '#core/numeric/calendar'
import type { CellType, OutputRows } from '#core/table/output-formats'
import { scanDate } from '#core/table/parse-date'
import type { Cell } from '#core/table/table'

const CELLS_IN_A_ROW_GROUP = 500_000

interface Storage {
  schema: Omit<SchemaElement, 'name'>
  convert(cell: string | number): string | number | bigint
}

const daysOf = (isoDate: string | number): number => scanDate(String(isoDate))?.ymd ?? NaN

const storageByType: Record<CellType, Storage> = {
  text: { schema: { type: 'BYTE_ARRAY', converted_type: 'UTF8' }, convert: String },
  number: { schema: { type: 'DOUBLE' }, convert: Number },
  integer: { schema: { type: 'INT64' }, convert: BigInt },
  day: { schema: { type: 'INT32', converted_type: 'DATE' }, convert: daysOf },
  time: {
    schema: { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: false, unit: 'MILLIS' } },
    convert: (cell) => BigInt(Math.round(daysOf(cell) * MILLISECONDS_PER_DAY))
  }
}

/** Every cell must be empty, or suit its column's type. */
export async function* parquetBytes({ names, types, batches }: OutputRows): AsyncGenerator<Uint8Array> {
  const storages = types.map((type) => storageByType[type])
  const fields = names.map((name, column): SchemaElement => ({
    name,
    repetition_type: 'OPTIONAL',
    ...storages[column].schema
  }))
  const bytes = new ByteWriter()
  const file = new ParquetWriter({
    writer: bytes,
    schema: [{ name: 'root', num_children: fields.length }, ...fields],
    createdBy: 'Margin'
  })

  function takeBytes(): Uint8Array {
    const taken = bytes.getBytes().slice()
    bytes.index = 0
    return taken
  }

  async function writeGroup(rows: Cell[][]): Promise<void> {
    const columnData = names.map((name, column) => ({
      name,
      data: rows.map((row) => {
        const cell = row[column]
        return cell === null || cell === '' ? null : storages[column].convert(cell)
      })
    }))
    await file.write({ columnData, rowGroupSize: rows.length })
  }

  let group: Cell[][] = []
  for await (const rows of batches) {
    group = group.concat(rows)
    if (group.length * names.length < CELLS_IN_A_ROW_GROUP) continue
    await writeGroup(group)
    group = []
    yield takeBytes()
  }
  if (group.length > 0) await writeGroup(group)
  await file.finish()
  yield takeBytes()
}
