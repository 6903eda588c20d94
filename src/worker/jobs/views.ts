import { chooseOpening } from '#core/view/opening'
import { sampleBytes, scoredSample, type ScoredSample } from '#core/view/scored-sample'
import { drawPicture } from '#presentation/pictures/draw-picture'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { fittedModel } from '../stored-evaluations'

function sampleFor(context: JobContext, modelId: number): Promise<ScoredSample> {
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
