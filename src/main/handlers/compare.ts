import { basename } from 'node:path'
import type { Handlers } from './request'

export const compareHandlers = {
  'compare.export': async ({ modelIds, name }, context) => {
    const path = await context.chooseSavePath({
      title: 'Export the table of models',
      name: `${name}.csv`,
      filters: [{ name: 'CSV', extensions: ['csv'] }]
    })
    if (path === null) return null
    await context.run('internal.exportComparison', { modelIds, path })
    return basename(path)
  }
} satisfies Handlers
