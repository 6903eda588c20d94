// Opens the files that `margin predict` scores. One plain file is streamed. Several files, or files that must go
// through the model's steps, are read into a table first.
import { basename } from 'node:path'
import { MarginError } from '#core/errors'
import { noMemo } from '#core/memo'
import { counted } from '#core/phrases'
import type { ColumnMapping } from '#core/predict/match-columns'
import type { StepsDocument } from '#core/steps/document'
import { countLeftOutRows, runStepsForPrediction } from '#core/steps/for-prediction'
import type { ReadOptions } from '#core/table/read-options'
import type { Work } from '#core/work'
import type { ModelDocument } from '#files/model-file/document'
import { fileSource } from '#files/read/bytes/file-source'
import { type Input, matchInput, modelColumnNames, openInput } from '#operations/predict/input'
import { tableRecords } from '#operations/predict/table-records'
import { readingOf } from '#operations/recipe'
import { needsSteps } from '#operations/stack/model-steps'
import {
  type FileFlags,
  type FilesRequest,
  type FilesTable,
  isSingleFile,
  listParts,
  readFiles,
  readStepInputs,
  tablesByName,
  tellEffect
} from './input-files'
import { tell } from './terminal'

interface ScoringFiles {
  paths: string[]
  options: ReadOptions
  mapping: ColumnMapping
  flags: FileFlags & { allRows?: boolean; out?: string }
}

function filesRequest({ paths, options, flags }: ScoringFiles): FilesRequest {
  return { paths, options, allSheets: flags.allSheets, excluded: flags.out === undefined ? [] : [flags.out] }
}

async function runModelSteps(
  { model }: ModelDocument,
  stepsDocument: StepsDocument,
  request: ScoringFiles,
  work: Work
): Promise<FilesTable> {
  const { flags } = request
  const { main, joined } = await readStepInputs(stepsDocument, { ...filesRequest(request), flags }, work)
  const [target, ...needed] = modelColumnNames(model)
  const { table, effects } = await runStepsForPrediction(
    main.table,
    stepsDocument.steps,
    { target, needed, keepsAllRows: flags.allRows ?? false },
    { tables: tablesByName(joined), memo: noMemo, work }
  ).catch((error: unknown) => {
    if (!(error instanceof MarginError) || !error.extras.remedies || error.code !== 'no-rows-left')
      throw error
    throw new MarginError(error.code, `${error.message} To score them anyway, add --all-rows.`)
  })
  stepsDocument.steps.forEach((step, index) => tellEffect(step, effects[index]))
  const leftOutCount = countLeftOutRows(stepsDocument.steps, effects)
  if (leftOutCount > 0)
    tell(
      `Note: the model’s steps left out ${counted(leftOutCount, 'row')}. To score every row, add --all-rows.`
    )
  return { ...main, table, paths: [main, ...joined].flatMap(({ paths }) => paths) }
}

/** Returns null for one file that can be scored as it is. */
async function readAsTable(
  document: ModelDocument,
  request: ScoringFiles,
  work: Work
): Promise<FilesTable | null> {
  const { paths, flags } = request
  if (document.steps) {
    const [firstPart] = (await listParts(filesRequest(request), work)).parts
    if (await needsSteps(document.model, document.steps, firstPart, work))
      return runModelSteps(document, document.steps, request, work)
  }
  if (await isSingleFile(paths, flags)) return null
  const earlier = { ...readingOf(document), name: '', fileColumn: null }
  return readFiles({ ...filesRequest(request), earlier }, work)
}

/** Opens the rows, and finds the model's columns in them. The output must not overwrite any of the returned `paths`. */
export async function openRowsToScore(
  document: ModelDocument,
  request: ScoringFiles,
  work: Work
): Promise<{ input: Input; paths: string[] }> {
  const { model } = document
  const { paths, options, mapping } = request
  // The columns that were renamed in the training file are renamed here too.
  const remembered = document.source?.options.renames
  const read = await readAsTable(document, request, work)
  if (!read)
    return {
      paths,
      input: await openInput(model, { source: fileSource(paths[0]), options, mapping, remembered }, work)
    }
  const records = tableRecords(read.table, read.warnings, work)
  const source = { name: basename(paths[0]) }
  return { paths: read.paths, input: matchInput(model, { source, records, mapping, remembered }) }
}
