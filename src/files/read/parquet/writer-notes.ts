// Reads what pandas and Arrow note in a Parquet file's metadata. Parquet itself has no type for a duration, a period or
// a time zone, and pandas stores an evenly spaced index only as such a note.
import { type Field, tableFromIPC, TimeUnit, Type } from '@uwdata/flechette'
import type { FileMetaData } from 'hyparquet'
import { z } from 'zod'

/** What a field's whole numbers mean, beyond their Parquet type. */
export interface FieldMeaning {
  /** Set for a duration. */
  ticksPerSecond?: bigint
  /** The frequency of a period in pandas' notation, such as M or Q-DEC. */
  period?: string
  /** The zone of a timestamp, as a name such as Europe/Berlin or an offset such as +01:00. */
  timeZone?: string
}

export interface RangeIndex {
  name: string
  start: number
  step: number
  length: number
}

interface WriterNotes {
  /** Keyed by the field's dotted name. */
  meanings: Map<string, FieldMeaning>
  /** Null unless the index has a name. */
  rangeIndex: RangeIndex | null
}

const rangeSchema = z.object({ name: z.string(), start: z.int(), stop: z.int(), step: z.int() })
const pandasSchema = z.object({
  index_columns: z.array(z.unknown()),
  columns: z.array(
    z.object({
      field_name: z.string().nullish(),
      numpy_type: z.string().nullish(),
      metadata: z.object({ timezone: z.string().nullish() }).nullish()
    })
  )
})

const TICKS_PER_SECOND = {
  [TimeUnit.SECOND]: 1n,
  [TimeUnit.MILLISECOND]: 1000n,
  [TimeUnit.MICROSECOND]: 1_000_000n,
  [TimeUnit.NANOSECOND]: 1_000_000_000n
}

export function readWriterNotes({ key_value_metadata: entries = [] }: FileMetaData): WriterNotes {
  /** The rows can be read without a note, so one that cannot be decoded is passed over. */
  function decodeNote<Note>(key: string, decode: (text: string) => Note): Note | undefined {
    const text = entries.find((entry) => entry.key === key)?.value
    try {
      return text === undefined ? undefined : decode(text)
    } catch {
      return undefined
    }
  }

  const pandas = decodeNote('pandas', (text) => pandasSchema.parse(JSON.parse(text)))
  const arrowFields = decodeNote(
    'ARROW:schema',
    (text) => tableFromIPC(Buffer.from(text, 'base64')).schema.fields
  )
  const meanings = new Map<string, FieldMeaning>()
  for (const { field_name: name, numpy_type: type, metadata } of pandas?.columns ?? []) {
    const period = /^period\[(.+)\]$/.exec(type ?? '')?.[1]
    if (name) meanings.set(name, { period, timeZone: metadata?.timezone ?? undefined })
  }
  addArrowMeanings(arrowFields ?? [], '', meanings)
  return { meanings, rangeIndex: rangeIndexOf(pandas?.index_columns[0]) }
}

function addArrowMeanings(fields: Field[], prefix: string, meanings: Map<string, FieldMeaning>): void {
  for (const { name, type } of fields) {
    const path = prefix + name
    if (type.typeId === Type.Struct) addArrowMeanings(type.children, `${path}.`, meanings)
    if (type.typeId === Type.Duration) meanings.set(path, { ticksPerSecond: TICKS_PER_SECOND[type.unit] })
    if (type.typeId === Type.Timestamp && type.timezone) meanings.set(path, { timeZone: type.timezone })
  }
}

function rangeIndexOf(note: unknown): RangeIndex | null {
  const range = rangeSchema.safeParse(note)
  if (!range.success) return null
  const { name, start, stop, step } = range.data
  return { name, start, step, length: Math.ceil((stop - start) / step) }
}
