import { MarginError } from '#core/errors'
import type { Predictor } from '#core/pipeline/model'
import { type ColumnMapping, type ColumnMatch, likelyColumn, matchColumns } from '#core/predict/match-columns'
import type { ReadOptions } from '#core/table/read-options'
import { quotedList } from '#core/phrases'
import type { Work } from '#core/work'
import { openRecords, type Records } from '#files/read/records'
import type { Source } from '#files/read/bytes/source'

export interface InputRequest {
  source: Source
  options: ReadOptions
  mapping: ColumnMapping
  /** Only these rows of the file, ascending. */
  rows?: Int32Array | null
}

/** Rows to score, and where the model's columns are among theirs. */
export interface Input extends InputRequest {
  records: Records
  features: ColumnMatch[]
  target: ColumnMatch
}

export interface MissingColumn {
  name: string
  /** A column of the input that is probably meant. */
  likely: string | null
}

async function match(predictor: Predictor, request: InputRequest, work: Work): Promise<Input> {
  const records = await openRecords(request.source, request.options, work)
  const wanted = [predictor.fittedTarget.name, ...predictor.preparation.features.map(({ name }) => name)]
  const [target, ...features] = matchColumns(wanted, records.names, request.mapping)
  return { ...request, records, features, target }
}

export async function openInput(predictor: Predictor, request: InputRequest, work: Work): Promise<Input> {
  const input = await match(predictor, request, work)
  if (!input.features.includes(null) || request.options.header !== undefined || request.mapping.length > 0)
    return input
  // A few rows say little about whether the first holds names. The model's own names settle it.
  const other = await match(
    predictor,
    { ...request, options: { ...request.options, header: !input.records.header } },
    work
  )
  return other.features.includes(null) ? input : other
}

export function missingColumns(
  { preparation }: Predictor,
  { records, features, target }: Input
): MissingColumn[] {
  const matches = [target, ...features]
  return preparation.features.flatMap(({ name }, index) =>
    features[index] === null ? [{ name, likely: likelyColumn(name, records.names, matches) }] : []
  )
}

export function missingColumnsError(missing: MissingColumn[], { source, records }: Input): MarginError {
  const names = quotedList(
    missing.map(({ name }) => name),
    12
  )
  return new MarginError(
    'missing-columns',
    `The model needs the ${missing.length > 1 ? 'columns' : 'column'} ${names}, which “${source.name}” lacks. Its columns are ${quotedList(records.names, 12)}.`
  )
}
