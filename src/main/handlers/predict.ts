import { basename } from 'node:path'
import { stemOf } from '#presentation/model-formats'
import { outputs } from '#core/table/output-formats'
import { checkXlsxRows } from '#files/write/xlsx'
import type { Handlers } from './request'

const contents = {
  file: 'predictions',
  dataset: 'predictions',
  holdout: 'held-out predictions',
  crossValidation: 'out-of-fold predictions'
}

export const predictHandlers = {
  'predict.export': async (request, context) => {
    const { format, name, rowCount, scoring } = request
    if (format === 'xlsx') checkXlsxRows(rowCount)
    const { label, extension } = outputs[format]
    const path = await context.chooseSavePath({
      title: 'Export the predictions',
      name: `${stemOf(name).slice(0, 35)} ${contents[scoring.rows.from]}.${extension}`,
      filters: [{ name: label, extensions: [extension] }]
    })
    if (path === null) return null
    await context.run('internal.writePredictions', { ...request, path })
    return basename(path)
  }
} satisfies Handlers
