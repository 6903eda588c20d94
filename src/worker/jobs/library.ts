// The jobs that preview, import and reread data files, undo a change to a dataset, and check a library file.
import type { CheckedInput } from '#contract/index'
import type { DatasetSummary, ImportPreview } from '#contract/library'
import { defaultTarget } from '#core/defaults/guess-target'
import { MarginError } from '#core/errors'
import { sumOf } from '#core/numeric/statistics'
import { firstRows } from '#core/table/table'
import { stage } from '#core/work'
import type { Source } from '#files/read/bytes/source'
import { checkSize } from '#files/read/read-table'
import { headerOf } from '#library/column-codec'
import { inspectLibrary } from '#library/open'
import { type Part, surveyParts } from '#operations/stack/parts'
import { nameOfPart, readParts, stackParts, warningsOfParts } from '#operations/stack/read-parts'
import { chosenParts, openChosenFiles } from '../chosen-files'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { rereadDataset } from '../reread'
import {
  addVersion,
  READING_SHARE,
  rebuildVersion,
  storeFiles,
  storeSources,
  storeVersion
} from '../store-dataset'

const MIN_PREVIEW_ROWS = 5
const MAX_PREVIEW_ROWS = 1000
/** The approximate maximum number of cells in a preview. A wide table gets fewer rows. */
const PREVIEW_CELLS = 50_000
/** A preview reads only this many of the files, and estimates the rows of the others from them. */
const MAX_PREVIEWED_PARTS = 24

async function openParts(
  context: JobContext,
  { parts, options }: CheckedInput<'import.preview'>
): Promise<Part[]> {
  const handles = parts.map(({ file }) => file)
  const sources = await openChosenFiles(context, handles)
  return parts.map(({ file, sheet }) => ({
    source: sources.get(file) as Source,
    options: sheet === undefined ? options : { ...options, sheet }
  }))
}

async function previewImport(
  request: CheckedInput<'import.preview'>,
  context: JobContext
): Promise<ImportPreview> {
  const parts = await openParts(context, request)
  const files = await readParts(parts.slice(0, MAX_PREVIEWED_PARTS), { headOnly: true }, context.work)
  const table = stackParts(files, request.fileColumn)
  const isWhole = files.length === parts.length && files.every(({ estimatedRows }) => !estimatedRows)
  const rowsOfFiles = sumOf(files.map((file) => file.estimatedRows ?? file.table.rowCount))
  const rowsThatFit = Math.floor(PREVIEW_CELLS / table.columns.length)
  const previewRows = Math.min(MAX_PREVIEW_ROWS, Math.max(MIN_PREVIEW_ROWS, rowsThatFit))
  const nameWithoutExtension = parts[0].source.name.replace(/\..*/, '')
  // The options apply to every file, so a remedy for the layout of only some of them is not offered.
  const warnings = warningsOfParts(files).map(({ files: about, ...warning }) => ({
    ...warning,
    remedies: warning.remedies?.filter(({ change }) => change.columns || about.length === files.length)
  }))
  return {
    detected: files[0].detected,
    columns: table.columns.map(headerOf),
    rows: firstRows(table, previewRows),
    rowCount: table.rowCount,
    estimatedRows: isWhole ? null : Number(((rowsOfFiles * parts.length) / files.length).toPrecision(2)),
    target: table.columns.length > 1 ? defaultTarget(table, nameWithoutExtension) : null,
    warnings
  }
}

async function importDataset(
  request: CheckedInput<'dataset.import'>,
  context: JobContext
): Promise<DatasetSummary> {
  const { name, choice, fileColumn } = request
  const parts = await openParts(context, request)
  const sources = parts.map(({ source }) => source)
  sources.forEach(checkSize)
  // The files' bytes are stored while they are read. If the reading fails, the storing is abandoned and awaited.
  const abandon = new AbortController()
  const storing = storeFiles(sources, abandon.signal)
  const storingSettled = storing.catch(() => undefined)
  try {
    const read = await readParts(parts, {}, stage(context.work, 0, READING_SHARE))
    const files = await storeSources(context, read, await storing)
    const tables = [{ name, fileColumn, batches: [{ mode: 'stack' as const, files }] }]
    return await storeVersion(context, { name, choices: choice }, { tables, steps: [] }, 'the import')
  } finally {
    abandon.abort()
    await storingSettled
  }
}

function revertTo(context: JobContext, datasetId: number, versionId: number): Promise<DatasetSummary> {
  const version = context.library.datasets.version(versionId)
  return addVersion(context, { datasetId }, { ...version, definition: version.definitionId })
}

export const libraryJobs = {
  'import.parts': async ({ files, allSheets }, context) => {
    const parts = await chosenParts(context, files, { allSheets })
    const surveyed = await surveyParts(parts, context.work)
    return surveyed.map((part, at) => ({
      file: parts[at].handle,
      sheet: part.options.sheet,
      name: nameOfPart(part),
      kind: part.kind
    }))
  },
  'import.preview': previewImport,
  'dataset.import': importDataset,
  'dataset.reread': (request, context) => rereadDataset(context, request),

  'dataset.undo': ({ datasetId }, context) => {
    const { datasets } = context.library
    const { previousId } = datasets.definitionOf(datasets.get(datasetId).versionId)
    if (previousId === null) throw new MarginError('not-found', 'There is nothing left to undo.')
    // An old version's table is dropped after a while, and is then made again from its files and steps.
    const versionId = datasets.versionWith(previousId)
    if (versionId !== undefined) return revertTo(context, datasetId, versionId)
    return rebuildVersion(context, datasetId, previousId)
  },

  'dataset.revert': ({ versionId }, context) =>
    revertTo(context, context.library.datasets.version(versionId).datasetId, versionId),

  'internal.checkLibrary': ({ path }: { path: string }) => inspectLibrary(path, { checkEveryPage: true })
} satisfies Jobs
