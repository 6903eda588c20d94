// Reads several files so that they can be stacked: each in its own dialect, and all with the same names and types.
import { MarginError } from '#core/errors'
import { findNamed, without } from '#core/named'
import { quoted, quotedList } from '#core/phrases'
import { columnNameResolver } from '#core/predict/match-columns'
import { assembleFiles, type Batch } from '#core/steps/assemble'
import { namesOf } from '#core/steps/context'
import type { EarlierReading } from '#core/steps/document'
import { type FilesWarning, warningsOfFiles } from '#core/steps/file-warnings'
import { levelKey } from '#core/table/level-column'
import { withSortedLevels } from '#core/table/levels'
import { type ColumnChoices, mergeReadOptions, partName, type ReadWarning } from '#core/table/read-options'
import { type Column, hasLevels, type LevelColumn, type Table } from '#core/table/table'
import { stage, unreported, type Work } from '#core/work'
import { excessOf, tooLarge } from '#files/read/bytes/limits'
import type { Source } from '#files/read/bytes/source'
import { previewTable, readTable } from '#files/read/read-table'
import { corrections, readAsBefore, type ReadResultWithOptions, renamesFor } from '../read-as-before'
import { commonColumns, filledColumnsByName, levelTypeOfAll } from './common-columns'
import { openPart, type Part, surveyParts } from './parts'

export interface ReadPart extends ReadResultWithOptions {
  source: Source
  /** The estimated row count, if only the first rows were read. */
  estimatedRows?: number | null
}

export interface PartsRequest {
  /** How the earlier files of the same table were read. The parts' own options then only override that. */
  earlier?: EarlierReading
  /** If true, only the first rows of a large file are read. */
  headOnly?: boolean
}

/** The share of the progress bar for the first reading of all the files. */
const FIRST_READ_SHARE = 0.9

/** Drops the choices for columns that only other parts have. Throws for a column that no part has. */
async function withOwnColumnChoices(parts: Part[], work: Work): Promise<Part[]> {
  if (parts.length === 1 || parts.every(({ options }) => !options.columns)) return parts
  const ownChoices: ColumnChoices[][] = []
  for (const part of parts) {
    const { names } = await openPart(part, work)
    const respell = columnNameResolver(names)
    ownChoices.push(part.options.columns?.filter(({ name }) => findNamed(names, respell(name))) ?? [])
  }
  // The first part keeps the choices that fit no part, so that reading it reports them.
  ownChoices[0].push(...without(parts[0].options.columns ?? [], ownChoices.flat()))
  return parts.map((part, at) => ({
    ...part,
    options: mergeReadOptions({ ...part.options, columns: undefined }, { columns: ownChoices[at] })
  }))
}

async function readPart({ source, options }: Part, request: PartsRequest, work: Work): Promise<ReadPart> {
  if (request.earlier) return { source, ...(await readAsBefore(source, request.earlier, options, work)) }
  const read = request.headOnly ? previewTable : readTable
  return { source, options, ...(await read(source, options, work)) }
}

/** Gives each column the spelling of its name that the first file to have it uses. */
function withSameNames(files: ReadPart[]): ReadPart[] {
  let known: string[] = []
  return files.map((file) => {
    const names = file.table.columns.map(({ name }) => name)
    const renames = renamesFor(names, known, [])
    const newNames = new Map(renames.map(({ from, to }) => [from, to]))
    const renamed = <Named extends { name: string }>(item: Named): Named => ({
      ...item,
      name: newNames.get(item.name) ?? item.name
    })
    const columns = file.table.columns.map(renamed)
    known = [...known, ...without(columns, known).map(({ name }) => name)]
    if (renames.length === 0) return file
    const options = { ...file.options, renames: [...(file.options.renames ?? []), ...renames] }
    const warnings = file.warnings.map((warning) => ({
      ...warning,
      remedies: warning.remedies?.map(({ label, change }) => ({
        label,
        change: change.columns ? { ...change, columns: change.columns.map(renamed) } : change
      }))
    }))
    return { ...file, options, warnings, table: { ...file.table, columns } }
  })
}

async function rereadEach(
  files: ReadPart[],
  choicesFor: (file: ReadPart) => ColumnChoices[],
  { headOnly }: PartsRequest,
  work: Work
): Promise<ReadPart[]> {
  const reread: ReadPart[] = []
  for (const file of files) {
    const columns = choicesFor(file)
    const part = { source: file.source, options: mergeReadOptions(file.options, { columns }) }
    reread.push(columns.length > 0 ? await readPart(part, { headOnly }, work) : file)
  }
  return reread
}

const hasSeveralSpellings = ({ levels }: LevelColumn): boolean =>
  new Set(levels.map(levelKey)).size < levels.length

/**
 * Chooses between category and text from all the files together. For example, customers who each occur once a month
 * look like identifiers in one file, but are a category in twelve.
 */
async function withSameLevelTypes(files: ReadPart[], request: PartsRequest, work: Work): Promise<ReadPart[]> {
  const isChosen = (name: string): boolean =>
    findNamed(request.earlier?.columns, name) !== undefined ||
    files.every(({ options }) => findNamed(options.columns, name)?.type)
  const types = new Map<string, LevelColumn['type']>()
  for (const [name, columns] of filledColumnsByName(files))
    if (columns.every(hasLevels) && !isChosen(name)) types.set(name, levelTypeOfAll(columns))

  // Only a category merges spellings, so a text that has several is read again.
  const toMerge = ({ table }: ReadPart): ColumnChoices[] =>
    table.columns
      .filter(
        (column) =>
          column.type === 'text' && types.get(column.name) === 'category' && hasSeveralSpellings(column)
      )
      .map(({ name }) => ({ name, type: 'category' }))
  const retyped = (column: Column): Column => {
    const type = types.get(column.name)
    return hasLevels(column) && type && type !== column.type ? withSortedLevels({ ...column, type }) : column
  }
  const merged = await rereadEach(files, toMerge, request, work)
  return merged.map((file) => ({
    ...file,
    table: { ...file.table, columns: file.table.columns.map(retyped) }
  }))
}

export async function readParts(parts: Part[], request: PartsRequest, work: Work): Promise<ReadPart[]> {
  if (parts.length === 1) return [await readPart(parts[0], request, work)]
  const read: ReadPart[] = []
  let rowCount = 0
  for (const [at, part] of (await withOwnColumnChoices(parts, work)).entries()) {
    const [from, to] = [at, at + 1].map((count) => (FIRST_READ_SHARE * count) / parts.length)
    const file = await readPart(part, request, stage(work, from, to))
    rowCount += file.table.rowCount
    const excess = excessOf(rowCount, file.table.columns.length)
    if (excess)
      throw tooLarge(part.source.name, `would give the stacked table ${excess}`, 'Stack fewer files')
    read.push(file)
  }
  const named = withSameNames(read)
  const columnsFor = commonColumns(named)
  const toCorrect = (file: ReadPart): ColumnChoices[] =>
    corrections(file, { options: {}, columns: columnsFor(file) }, parts[named.indexOf(file)].options)
  const corrected = await rereadEach(named, toCorrect, request, unreported(work))
  return withSameLevelTypes(corrected, request, unreported(work))
}

export const nameOfPart = ({ source, options }: Part): string => partName(source.name, options)

export function batchOf(files: ReadPart[], mode: Batch['mode'] = 'stack'): Batch {
  return { mode, files: files.map((file) => ({ name: nameOfPart(file), table: file.table })) }
}

export function stackParts(files: ReadPart[], fileColumn: string | null = null): Table {
  return assembleFiles([batchOf(files)], fileColumn)
}

function otherTableError(name: string, fittingName: string): MarginError {
  return new MarginError(
    'other-columns',
    `${quoted(name)} and ${quoted(fittingName)} have different columns, so they cannot be stacked. ` +
      'Choose only files with the same columns. To add columns from another table, use a join.'
  )
}

function skippedPartsWarning(names: string[]): ReadWarning {
  const verb = names.length > 1 ? 'have no data rows, and were' : 'has no data rows, and was'
  return { code: 'skipped-files', message: `${quotedList(names)} ${verb} skipped.` }
}

export function warningsOfParts(files: ReadPart[]): FilesWarning[] {
  return warningsOfFiles(
    files.map((file) => ({
      name: nameOfPart(file),
      warnings: file.warnings,
      columnNames: namesOf(file.table)
    }))
  )
}

/** Reads some files as one table. Those without rows are passed over, and another table among them is refused. */
export async function readStack(
  parts: Part[],
  request: PartsRequest,
  work: Work
): Promise<{ files: ReadPart[]; warnings: ReadWarning[] }> {
  const surveyed = parts.length > 1 ? await surveyParts(parts, work) : []
  const fitting = surveyed.filter(({ kind }) => kind === 'fits')
  const other = surveyed.find(({ kind }) => kind === 'other')
  if (other) throw otherTableError(nameOfPart(other), nameOfPart(fitting[0]))
  const files = await readParts(fitting.length > 0 ? fitting : parts.slice(0, 1), request, work)
  const skipped = surveyed.filter(({ kind }) => kind === 'empty').map(nameOfPart)
  const warnings: ReadWarning[] = warningsOfParts(files).map(({ files, ...warning }) => warning)
  return { files, warnings: skipped.length > 0 ? [skippedPartsWarning(skipped), ...warnings] : warnings }
}
