import { basename } from 'node:path'
import { modelFormatNames, stemOf } from '#core/predict/model-formats'
import { summaryOf } from '../../store/model-summary'
import type { Handlers } from '../request'

export const exportHandlers = {
  'export.model': async (request, context) => {
    const { modelId, format } = request
    const { dataName, name } = summaryOf(context.library.models.get(modelId))
    const extension = format === 'model' ? 'json' : format
    const path = await context.chooseSavePath({
      title: 'Export the model',
      // Scripts will name this file, so it has nothing that a shell would need quoted.
      name: `${`${stemOf(dataName)} ${name}`.replace(/[^\p{L}\p{N}._]+/gu, '-').replace(/-$/, '')}.${extension}`,
      filters: [{ name: modelFormatNames[format], extensions: [extension] }]
    })
    if (path === null) return null
    await context.run('internal.writeModel', { ...request, path })
    return basename(path)
  }
} satisfies Handlers
