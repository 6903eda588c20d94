import { basename } from 'node:path'
import { outputs } from '#core/table/output-formats'
import { checkXlsxRows } from '#files/write/xlsx'
import type { Handlers } from './request'

export const vectorHandlers = {
  'vectors.export': async (request, context) => {
    const { modelId, format, lines } = request
    if (format === 'xlsx') checkXlsxRows(lines.length)
    const { label, extension } = outputs[format]
    const path = await context.chooseSavePath({
      title: 'Export the support vectors',
      name: `${context.library.models.get(modelId).dataName.slice(0, 35)} support vectors.${extension}`,
      filters: [{ name: label, extensions: [extension] }]
    })
    if (path === null) return null
    await context.run('internal.writeVectors', { ...request, path })
    return basename(path)
  }
} satisfies Handlers
