import type { CheckedInput } from '#contract/index'
import { hasStakes } from '#core/settings/settings'
import { modelAsSql } from '#files/export/sql/sql'
import { decodeModelFile, type ModelDocument } from '#files/model-file/model-file'
import { readModelFile } from '#files/model-file/read-model-file'
import { writeSafely } from '#files/write-safely'
import { tableRows, writeRows } from '#files/write/write-rows'
import type { Evaluator } from '#operations/evaluate'
import { trainCommand } from '#operations/export/command'
import { caveatsOf, type ExportSource, modelExports } from '#operations/export/model'
import { measureWorth } from '#operations/worth'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { storedEvaluations, storedEvaluator, unlessDeferred } from '../stored-evaluations'
import { describeSource } from '../stored-file'

/** Under its own and its dataset's present names, and with the reading of its data. */
async function documentOf(context: JobContext, modelId: number): Promise<ModelDocument> {
  const { models, datasets } = context.library
  const { name, notes, versionId, dataName } = models.get(modelId)
  if (versionId === null) return { ...decodeModelFile(models.file(modelId), name), name, notes }
  const { reading, subsetBlob } = datasets.version(versionId)
  const source = describeSource(reading, subsetBlob !== null)
  const model = await context.model(modelId)
  return { name, notes, source, model: { ...model, data: { ...model.data, name: dataName } } }
}

async function sourceOf(
  context: JobContext,
  { modelId, sql, onnx }: Omit<CheckedInput<'export.model'>, 'format'>
): Promise<ExportSource> {
  const { versionId, warmStarted, settings } = context.library.models.get(modelId)
  const data = async (): Promise<Evaluator | null> =>
    versionId === null ? null : storedEvaluator(context, modelId)
  const yardsticks = context.library.models.result(modelId, 'yardsticks')
  return {
    sql,
    onnx,
    warmStarted,
    model: await context.model(modelId),
    async document() {
      const scores = await storedEvaluations(context, modelId)
      const evaluator = hasStakes(settings) ? await data() : null
      const worth = evaluator && (await unlessDeferred(measureWorth(evaluator, context.work)))
      return {
        ...(await documentOf(context, modelId)),
        scores,
        ...(yardsticks && { yardsticks }),
        ...(worth && { worth })
      }
    },
    data
  }
}

export const exportJobs = {
  'internal.writeModel': async (
    request: CheckedInput<'export.model'> & { path: string },
    context: JobContext
  ) => {
    const content = await modelExports[request.format](await sourceOf(context, request), context.work)
    await context.work.checkpoint()
    await writeSafely(request.path, content)
  },

  'internal.report': async (request: CheckedInput<'export.model'>, context: JobContext) =>
    modelExports.pdf(await sourceOf(context, request), context.work),

  'internal.writeDataset': async (
    { versionId, path }: { versionId: number; path: string },
    context: JobContext
  ) => writeRows(path, 'csv', tableRows(await context.table(versionId), context.work)),

  'export.sql': async ({ modelId, sql }, context) => modelAsSql(await context.model(modelId), sql),

  'export.caveats': async ({ modelId, format, onnx }, context) =>
    caveatsOf(format, await context.model(modelId), onnx),

  'export.command': async ({ modelId }, context) => {
    const { warmStarted } = context.library.models.get(modelId)
    return trainCommand(await documentOf(context, modelId), warmStarted)
  },

  'model.import': async ({ file }, context) => {
    const document = await readModelFile((await context.file(file)).path)
    return context.storeModel(document, { versionId: null, saved: true })
  }
} satisfies Jobs
