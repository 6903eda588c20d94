import { drawPicture } from '#core/view/draw-picture'
import { chooseOpening } from '#core/view/opening'
import { type Subject, subjectBytes, subjectOf } from '#core/view/subject'
import type { JobContext } from '../context'
import { fittedModel } from '../fitted-model'
import type { Jobs } from '../job-types'

function subjectFor(context: Omit<JobContext, 'update'>, modelId: number): Promise<Subject> {
  const load = async (): Promise<Subject> => subjectOf(await fittedModel(context, modelId), context.work)
  return context.cache.get(`subject ${modelId}`, load, subjectBytes)
}

export const viewJobs = {
  'view.opening': async ({ modelId }, context) =>
    chooseOpening(await subjectFor(context, modelId), context.work),

  'view.picture': async ({ modelId, ...request }, context) =>
    drawPicture(await subjectFor(context, modelId), request, context.work, context.update)
} satisfies Jobs
