import { basename } from 'node:path'
import { cancelled } from '#core/errors'
import { modelFormatNames, stemOf } from '#presentation/model-formats'
import { writeSafely } from '#files/write-safely'
import { printPdf } from '../window/print-pdf'
import type { Handlers } from './request'

export const exportHandlers = {
  'export.model': async (request, context) => {
    const { modelId, format } = request
    const { dataName, name } = context.library.models.get(modelId)
    const extension = format === 'model' ? 'json' : format
    const path = await context.chooseSavePath({
      title: 'Export the model',
      // Scripts will name this file, so it has nothing that a shell would need quoted.
      name: `${`${stemOf(dataName)} ${name}`.replace(/[^\p{L}\p{N}._]+/gu, '-').replace(/-$/, '')}.${extension}`,
      filters: [{ name: modelFormatNames[format], extensions: [extension] }]
    })
    if (path === null) return null
    if (format === 'pdf') {
      const html = await context.run('internal.report', request)
      context.report({ message: 'Laying out the pages', fraction: null })
      const pdf = await printPdf(html)
      if (context.interrupts.cancel.aborted) throw cancelled()
      await writeSafely(path, pdf)
    } else await context.run('internal.writeModel', { ...request, path })
    return basename(path)
  },

  'export.dataset': async ({ versionId, name }, context) => {
    const path = await context.chooseSavePath({
      title: 'Export the rows',
      name: `${stemOf(name)}.csv`,
      filters: [{ name: 'CSV', extensions: ['csv'] }]
    })
    if (path === null) return null
    await context.run('internal.writeDataset', { versionId, path })
    return basename(path)
  }
} satisfies Handlers
