// Jobs that choose and draw the picture of a model.
import { chooseOpening } from '#core/view/opening'
import { sampleBytes, scoreSample, type ScoredSample } from '#core/view/scored-sample'
import { drawPicture } from '#presentation/pictures/draw-picture'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { loadModelAndTable } from '../stored-model'

function loadSample(context: JobContext, modelId: number): Promise<ScoredSample> {
  const load = async (): Promise<ScoredSample> =>
    scoreSample(await loadModelAndTable(context, modelId), context.work)
  return context.cache.get(`sample ${modelId}`, load, sampleBytes)
}

export const viewJobs = {
  'view.opening': async ({ modelId }, context) =>
    chooseOpening(await loadSample(context, modelId), context.work),

  'view.picture': async ({ modelId, ...request }, context) =>
    drawPicture(await loadSample(context, modelId), request, context.work, context.update)
} satisfies Jobs
