// Jobs that export models, reports and datasets, and import model files.
import type { CheckedInput } from '#contract/index'
import { modelAsSql } from '#files/export/sql/sql'
import type { ModelDocument } from '#files/model-file/document'
import { decodeModelFile } from '#files/model-file/model-file'
import { readModelFile } from '#files/model-file/read-model-file'
import { writeSafely } from '#files/write-safely'
import { tableRows, writeRows } from '#files/write/write-rows'
import { trainCommand } from '#operations/export/command'
import { exportCaveats, type ExportSource, modelExports } from '#operations/export/model'
import { stepsForModel } from '#operations/stack/model-steps'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { stepsDocumentOf } from '../run-definition'
import { storedAssessment } from '../stored-evaluations'
import { storedEvaluator } from '../stored-evaluator'
import { describeSource } from '../stored-file'
import { hasTrainingData } from '../stored-model'

/** Loads a model's document, with the current names of the model and its dataset, and how the data was read. */
async function loadDocument(context: JobContext, modelId: number): Promise<ModelDocument> {
  const { models, datasets } = context.library
  const { name, notes, versionId, dataName } = models.get(modelId)
  if (versionId === null) return { ...decodeModelFile(models.file(modelId), name), name, notes }
  const definition = datasets.definitionOf(versionId)
  const source = describeSource(definition)
  const steps = stepsForModel(stepsDocumentOf(definition))
  const model = await context.model(modelId)
  return { name, notes, source, steps, model: { ...model, data: { ...model.data, name: dataName } } }
}

async function exportSource(
  context: JobContext,
  { modelId, sql, onnx }: CheckedInput<'export.model'>
): Promise<ExportSource> {
  return {
    sql,
    onnx,
    warmStarted: context.library.models.get(modelId).warmStarted,
    model: await context.model(modelId),
    async document() {
      const assessment = await storedAssessment(context, modelId)
      return { ...(await loadDocument(context, modelId)), ...assessment }
    },
    data: async () => (hasTrainingData(context, modelId) ? storedEvaluator(context, modelId) : null)
  }
}

export const exportJobs = {
  'internal.writeModel': async (
    request: CheckedInput<'export.model'> & { path: string },
    context: JobContext
  ) => {
    const content = await modelExports[request.format](await exportSource(context, request), context.work)
    await context.work.checkpoint()
    await writeSafely(request.path, content)
  },

  'internal.report': async (request: CheckedInput<'export.model'>, context: JobContext) =>
    modelExports.pdf(await exportSource(context, request), context.work),

  'internal.writeDataset': async (
    { versionId, path }: { versionId: number; path: string },
    context: JobContext
  ) => writeRows(path, 'csv', tableRows(await context.table(versionId), context.work)),

  'export.sql': async ({ modelId, sql }, context) => modelAsSql(await context.model(modelId), sql),

  'export.caveats': async ({ modelId, format, ...options }, context) =>
    exportCaveats(format, await loadDocument(context, modelId), options),

  'export.command': async ({ modelId }, context) => {
    const { warmStarted } = context.library.models.get(modelId)
    return trainCommand(await loadDocument(context, modelId), warmStarted)
  },

  'model.import': async ({ file }, context) => {
    const document = await readModelFile((await context.file(file)).path)
    return context.storeModel(document, { versionId: null, saved: true })
  }
} satisfies Jobs
