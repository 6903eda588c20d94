import { stemOf } from '#presentation/model-formats'
import type { Handlers } from './request'

export const runHandlers = {
  'runs.list': ({ modelId }, { library }) => library.runs.list(modelId),
  'runs.delete': ({ runId }, { library }) => library.runs.delete(runId),
  'runs.asFile': async (request, context) => {
    const { name } = context.library.runs.get(request.runId)
    const file = await context.run('internal.runAsText', request)
    return context.files.registerText(file, `${stemOf(name)} with outcomes`)
  }
} satisfies Handlers
