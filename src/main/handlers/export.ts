import { cancelled } from '#core/errors'
import { outputs } from '#core/table/output-formats'
import { writeSafely } from '#files/write-safely'
import { checkXlsxRows } from '#files/write/xlsx'
import { modelFormatNames, stemOf } from '#presentation/model-formats'
import { printPdf } from '../window/print-pdf'
import type { Handlers } from './request'

const scoredRows = {
  file: 'predictions',
  dataset: 'predictions',
  holdout: 'held-out predictions',
  crossValidation: 'out-of-fold predictions'
}

/** Each asks where to save, writes there, and gives the file's name. */
export const exportHandlers = {
  'export.model': (request, context) => {
    const { modelId, format } = request
    const { dataName, name } = context.library.models.get(modelId)
    // Scripts will name this file, so it has nothing that a shell would need quoted.
    const stem = `${stemOf(dataName)} ${name}`.replace(/[^\p{L}\p{N}._]+/gu, '-').replace(/-$/, '')
    const kind = { label: modelFormatNames[format], extension: format === 'model' ? 'json' : format }
    return context.saveFile('Export the model', stem, kind, async (path) => {
      if (format !== 'pdf') return context.run('internal.writeModel', { ...request, path })
      const html = await context.run('internal.report', request)
      context.report({ message: 'Laying out the pages', fraction: null })
      const pdf = await printPdf(html)
      if (context.interrupts.cancel.aborted) throw cancelled()
      await writeSafely(path, pdf)
    })
  },

  'export.dataset': ({ versionId, name }, context) => {
    const taken = context.library.datasets.readFrom(`${stemOf(name)}.csv`) !== undefined
    return context.saveFile('Export the rows', stemOf(name) + (taken ? ' rows' : ''), outputs.csv, (path) =>
      context.run('internal.writeDataset', { versionId, path })
    )
  },

  'compare.export': ({ modelIds, name }, context) =>
    context.saveFile('Export the table of models', name, outputs.csv, (path) =>
      context.run('internal.exportComparison', { modelIds, path })
    ),

  'predict.export': (request, context) => {
    const { format, name, rowCount, scoring, view } = request
    if (format === 'xlsx') checkXlsxRows(rowCount)
    const stem = `${stemOf(name).slice(0, 35)} ${view?.top ? `top ${view.top.rows}` : scoredRows[scoring.rows.from]}`
    return context.saveFile('Export the predictions', stem, outputs[format], (path) =>
      context.run('internal.writePredictions', { ...request, path })
    )
  },

  'vectors.export': (request, context) => {
    const { modelId, format, lines } = request
    if (format === 'xlsx') checkXlsxRows(lines.length)
    const stem = `${context.library.models.get(modelId).dataName.slice(0, 35)} support vectors`
    return context.saveFile('Export the support vectors', stem, outputs[format], (path) =>
      context.run('internal.writeVectors', { ...request, path })
    )
  },

  'app.saveImage': ({ name, png }, context) => {
    const kind = { label: 'PNG image', extension: 'png' }
    return context.saveFile('Save the chart', name.replace(/\.png$/i, ''), kind, (path) =>
      writeSafely(path, png)
    )
  }
} satisfies Handlers
