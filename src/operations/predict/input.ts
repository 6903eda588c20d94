import { MarginError } from '#core/errors'
import { sourceColumns } from '#core/features/preparation'
import { quotedList } from '#core/phrases'
import type { Predictor } from '#core/pipeline/model'
import {
  type ColumnMapping,
  type ColumnMatch,
  columnSuggester,
  matchColumns,
  type Pairing
} from '#core/predict/match-columns'
import type { ReadOptions, Rename } from '#core/table/read-options'
import type { Work } from '#core/work'
import type { Source } from '#files/read/bytes/source'
import { openRecords, type Records } from '#files/read/records'
import { needsTarget } from '#core/tasks/by-task'
import { linesAboveHeader, readFirstLines } from '../find-header'

const MAX_NAMED_COLUMNS = 12

export interface InputRequest {
  source: Source
  options: ReadOptions
  mapping: ColumnMapping
  /** Column pairings from earlier files. Each is used only if this file lacks the model's column. */
  remembered?: Rename[]
  /** If set, only these rows of the file are scored. They must be in ascending order. */
  rows?: Int32Array | null
}

/** An opened file or table to score, with the indexes of the model's columns in it. */
export interface Input extends Omit<InputRequest, 'source' | 'options'> {
  source: Pick<Source, 'name' | 'stamp'>
  records: Records
  /** One match for each of the model's source columns. */
  matches: ColumnMatch[]
  target: ColumnMatch
}

/** Lists the names of the model's columns: first the target, and then the source columns. */
export function modelColumnNames({ fittedTarget, preparation }: Predictor): string[] {
  return [fittedTarget, ...sourceColumns(preparation)].map(({ name }) => name)
}

/** Finds the model's columns among the records'. */
export function matchInput(predictor: Predictor, request: Omit<Input, 'matches' | 'target'>): Input {
  const [target, ...matches] = matchColumns(
    modelColumnNames(predictor),
    request.records.names,
    request.mapping,
    request.remembered
  )
  return { ...request, matches, target: needsTarget(predictor.fittedTarget) ? target : null }
}

async function openAndMatch(predictor: Predictor, request: InputRequest, work: Work): Promise<Input> {
  const records = await openRecords(request.source, request.options, work, modelColumnNames(predictor))
  return matchInput(predictor, { ...request, records })
}

/** Opens a file to score. If some of the model's columns are not found, it tries other guesses about the header. */
export async function openInput(predictor: Predictor, request: InputRequest, work: Work): Promise<Input> {
  const input = await openAndMatch(predictor, request, work)
  const userHasChosen = request.options.header !== undefined || request.mapping.length > 0
  if (hasAllColumns(input) || userHasChosen) return input
  // Header detection is unreliable in short files, so see whether the opposite guess finds the model's
  // columns.
  const options = { ...request.options, header: !input.records.header }
  const withOppositeGuess = await openAndMatch(predictor, { ...request, options }, work)
  if (hasAllColumns(withOppositeGuess)) return withOppositeGuess
  return (await matchBelowTitles(predictor, request, work)) ?? input
}

function hasAllColumns({ matches }: Input): boolean {
  return !matches.includes(null)
}

/**
 * Title lines above the table can be mistaken for its header. Retries with the line that has the model's
 * column names.
 */
async function matchBelowTitles(
  predictor: Predictor,
  input: InputRequest,
  work: Work
): Promise<Input | null> {
  if (input.options.skipLines !== undefined || input.rows) return null
  const wanted = { names: modelColumnNames(predictor).slice(1), renames: input.remembered ?? [] }
  const skipLines = linesAboveHeader(await readFirstLines(input.source, input.options, work), wanted)
  if (skipLines === null) return null
  const options = { ...input.options, skipLines, header: true }
  const belowTitles = await openAndMatch(predictor, { ...input, options }, work)
  return hasAllColumns(belowTitles) ? belowTitles : null
}

/** Lists which input column each of the model's columns reads. The target comes last, if the model has one. */
export function pairingsOf(predictor: Predictor, input: Input): Pairing[] {
  const { names } = input.records
  const [targetName, ...sourceNames] = modelColumnNames(predictor)
  const suggestColumn = columnSuggester(names, [...input.matches, input.target])

  function pairingOf(name: string, match: ColumnMatch, isTarget: boolean): Pairing {
    const column = typeof match === 'number' ? names[match] : null
    const missing = match === null && !isTarget
    return { name, column, isTarget, missing, likely: missing ? suggestColumn(name) : null }
  }

  const pairings = sourceNames.map((name, index) => pairingOf(name, input.matches[index], false))
  if (needsTarget(predictor.fittedTarget)) pairings.push(pairingOf(targetName, input.target, true))
  return pairings
}

/**
 * Throws if the input lacks any of the model's columns. `advise` returns a sentence to add to the message. It
 * receives one missing column, preferably one with a likely match.
 */
export function checkColumns(
  predictor: Predictor,
  input: Input,
  advise?: (missing: Pairing) => string
): void {
  const missing = pairingsOf(predictor, input).filter((pairing) => pairing.missing)
  if (missing.length === 0) return
  const names = missing.map(({ name }) => name)
  const example = missing.find(({ likely }) => likely !== null) ?? missing[0]
  const noun = names.length > 1 ? 'columns' : 'column'
  const sentences = [
    `The model needs the ${noun} ${quotedList(names, MAX_NAMED_COLUMNS)}, which “${input.source.name}” lacks.`,
    `Its columns are ${quotedList(input.records.names, MAX_NAMED_COLUMNS)}.`
  ]
  if (advise) sentences.push(advise(example))
  throw new MarginError('missing-columns', sentences.join(' '))
}
