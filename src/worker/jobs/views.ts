import { chooseOpening } from '#core/view/opening'
import { sampleBytes, type ScoredSample, scoredSample } from '#core/view/scored-sample'
import { drawPicture } from '#presentation/pictures/draw-picture'
import type { JobContext } from '../context'
import { fittedModel } from '../fitted-model'
import type { Jobs } from '../job-types'

function sampleFor(context: Omit<JobContext, 'update'>, modelId: number): Promise<ScoredSample> {
  const load = async (): Promise<ScoredSample> =>
    scoredSample(await fittedModel(context, modelId), context.work)
  return context.cache.get(`sample ${modelId}`, load, sampleBytes)
}

export const viewJobs = {
  'view.opening': async ({ modelId }, context) =>
    chooseOpening(await sampleFor(context, modelId), context.work),

  'view.picture': async ({ modelId, ...request }, context) =>
    drawPicture(await sampleFor(context, modelId), request, context.work, context.update)
} satisfies Jobs
