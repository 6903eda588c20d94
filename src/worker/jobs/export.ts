import type { CheckedInput } from '#contract/index'
import type { StoredFacts } from '#contract/models'
import { describeModel } from '#presentation/model'
import { modelFacts } from '#core/pipeline/facts'
import { decodeModelFile, encodeModelFile, type ModelDocument } from '#files/model-file/model-file'
import { readModelFile } from '#files/model-file/read-model-file'
import { modelAsOnnx } from '#files/export/onnx/onnx'
import { modelAsSql } from '#files/export/sql/sql'
import { tableRows, writeRows } from '#files/write/write-rows'
import { writeSafely } from '#files/write-safely'
import { trainCommand } from '#operations/export/command'
import { composeReport, type TrainingData } from '#operations/export/report'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { storedEvaluations, storedTested } from '../stored-scores'

/** Under its present name, and with the reading of its data. */
async function documentOf(context: JobContext, modelId: number): Promise<ModelDocument> {
  const { models, datasets } = context.library
  const { name, notes, versionId } = models.get(modelId)
  if (versionId === null) return { ...decodeModelFile(models.file(modelId), name), name, notes }
  const { reading, subsetBlob } = datasets.version(versionId)
  const source = { fileName: reading.fileName, options: reading.options, subset: subsetBlob !== null }
  return { name, notes, source, model: await context.model(modelId) }
}

async function scoredDocument(context: JobContext, modelId: number): Promise<ModelDocument> {
  return { ...(await documentOf(context, modelId)), scores: await storedEvaluations(context, modelId) }
}

async function reportOf(context: JobContext, modelId: number): Promise<string> {
  const { versionId, warmStarted } = context.library.models.get(modelId)
  const tested: TrainingData['tested'] = (source) => storedTested(context, modelId, source)
  const data = versionId === null ? null : { table: await context.table(versionId), tested }
  return composeReport(await scoredDocument(context, modelId), data, context.work, warmStarted)
}

async function contentOf(
  context: JobContext,
  { modelId, format, sql }: CheckedInput<'export.model'>
): Promise<string | Uint8Array> {
  if (format === 'onnx') return modelAsOnnx(await context.model(modelId))
  if (format === 'sql') return modelAsSql(await context.model(modelId), sql)
  return format === 'model'
    ? encodeModelFile(await scoredDocument(context, modelId))
    : reportOf(context, modelId)
}

export const exportJobs = {
  'internal.writeModel': async (
    request: CheckedInput<'export.model'> & { path: string },
    context: JobContext
  ) => {
    const content = await contentOf(context, request)
    await context.work.checkpoint()
    await writeSafely(request.path, content)
  },

  'internal.report': ({ modelId }: { modelId: number }, context: JobContext) => reportOf(context, modelId),

  'internal.writeDataset': async (
    { versionId, path }: { versionId: number; path: string },
    context: JobContext
  ) => writeRows(path, 'csv', tableRows(await context.table(versionId), context.work)),

  'export.sql': async ({ modelId, sql }, context) => modelAsSql(await context.model(modelId), sql),

  'export.command': async ({ modelId }, context) => {
    const { warmStarted } = context.library.models.get(modelId)
    return trainCommand(await documentOf(context, modelId), warmStarted)
  },

  'model.import': async ({ file }, context) => {
    const document = await readModelFile((await context.file(file)).path)
    const facts: StoredFacts = { ...modelFacts(document.model), warmStarted: false }
    const name = document.name.trim().slice(0, 255) || describeModel(facts)
    const notes = document.notes.slice(0, 10_000)
    return await context.storeModel(
      { versionId: null, name, notes, saved: true, facts },
      encodeModelFile(document)
    )
  }
} satisfies Jobs
