import { MarginError } from '#core/errors'
import { sourceColumns } from '#core/features/preparation'
import { quotedList } from '#core/phrases'
import type { Predictor } from '#core/pipeline/model'
import {
  type ColumnMapping,
  type ColumnMatch,
  likelyColumns,
  matchColumns,
  type Pairing
} from '#core/predict/match-columns'
import type { ReadOptions, Rename } from '#core/table/read-options'
import type { Work } from '#core/work'
import type { Source } from '#files/read/bytes/source'
import { openRecords, type Records } from '#files/read/records'
import { findsOutliers } from '#core/tasks/by-task'
import { linesAboveHeader, firstLines } from '../find-header'

export interface InputRequest {
  source: Source
  options: ReadOptions
  mapping: ColumnMapping
  /** Pairings from earlier files. Each stands in only for a column that this one lacks. */
  remembered?: Rename[]
  /** Only these rows of the file, ascending. */
  rows?: Int32Array | null
}

/** Rows to score, and where the model's columns are among theirs. */
export interface Input extends InputRequest {
  records: Records
  /** One for each of the model's source columns. */
  matches: ColumnMatch[]
  target: ColumnMatch
}

/** The target's name comes first. */
export function wantedNames({ fittedTarget, preparation }: Predictor): string[] {
  return [fittedTarget, ...sourceColumns(preparation)].map(({ name }) => name)
}

async function match(predictor: Predictor, request: InputRequest, work: Work): Promise<Input> {
  const records = await openRecords(request.source, request.options, work, wantedNames(predictor))
  const [target, ...matches] = matchColumns(
    wantedNames(predictor),
    records.names,
    request.mapping,
    request.remembered
  )
  return { ...request, records, matches, target: findsOutliers(predictor.fittedTarget) ? null : target }
}

export async function openInput(predictor: Predictor, request: InputRequest, work: Work): Promise<Input> {
  const input = await match(predictor, request, work)
  if (!input.matches.includes(null) || request.options.header !== undefined || request.mapping.length > 0)
    return input
  // A few rows say little about whether the first holds names. The model's own names settle it.
  const options = { ...request.options, header: !input.records.header }
  const other = await match(predictor, { ...request, options }, work)
  if (!other.matches.includes(null)) return other
  return (await matchBelowTitles(predictor, input, work)) ?? input
}

/** Lines above the table can pass for its header. The line that names the model's columns is the true one. */
async function matchBelowTitles(predictor: Predictor, input: Input, work: Work): Promise<Input | null> {
  if (input.options.skipLines !== undefined || input.rows) return null
  const wanted = { names: wantedNames(predictor).slice(1), renames: input.remembered ?? [] }
  const skipLines = linesAboveHeader(await firstLines(input.source, input.options, work), wanted)
  if (skipLines === null) return null
  const below = await match(
    predictor,
    { ...input, options: { ...input.options, skipLines, header: true } },
    work
  )
  return below.matches.includes(null) ? null : below
}

/** The target's comes last. */
export function pairingsOf(predictor: Predictor, { records: { names }, matches, target }: Input): Pairing[] {
  const [targetName, ...sources] = wantedNames(predictor)
  const all = [...matches, target]
  const likelyFor = likelyColumns(names, all)
  return [...sources, ...(findsOutliers(predictor.fittedTarget) ? [] : [targetName])].map((name, index) => {
    const match = all[index]
    const isTarget = index === sources.length
    const column = typeof match === 'number' ? names[match] : null
    const missing = match === null && !isTarget
    return { name, column, isTarget, missing, likely: missing ? likelyFor(name) : null }
  })
}

/** `advise` adds what to do about the missing column that is easiest to place. */
export function checkColumns(
  predictor: Predictor,
  input: Input,
  advise?: (missing: Pairing) => string
): void {
  const missing = pairingsOf(predictor, input).filter((pairing) => pairing.missing)
  if (missing.length === 0) return
  const names = missing.map(({ name }) => name)
  const advice = advise ? ` ${advise(missing.find(({ likely }) => likely !== null) ?? missing[0])}` : ''
  throw new MarginError(
    'missing-columns',
    `The model needs the ${names.length > 1 ? 'columns' : 'column'} ${quotedList(names, 12)}, which “${input.source.name}” lacks. Its columns are ${quotedList(input.records.names, 12)}.${advice}`
  )
}
