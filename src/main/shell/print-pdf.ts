import { randomUUID } from 'node:crypto'
import { BrowserWindow, session } from 'electron'

const FOOTER =
  '<div style="width: 100%; font: 8px sans-serif; color: #5a6475; text-align: center"><span class="pageNumber"></span> of <span class="totalPages"></span></div>'
const ADDRESS = 'margin://report/'

/** Prints a self-contained page in a hidden window that runs no script. The page is served from memory, and never touches the disk. */
export async function printPdf(html: string): Promise<Uint8Array> {
  const own = session.fromPartition(`report-${randomUUID()}`)
  own.protocol.handle('margin', () => new Response(html, { headers: { 'Content-Type': 'text/html' } }))
  const window = new BrowserWindow({
    show: false,
    webPreferences: { session: own, sandbox: true, javascript: false }
  })
  try {
    await window.loadURL(ADDRESS)
    return await window.webContents.printToPDF({
      preferCSSPageSize: true,
      printBackground: true,
      generateTaggedPDF: true,
      displayHeaderFooter: true,
      headerTemplate: '<div></div>',
      footerTemplate: FOOTER
    })
  } finally {
    window.destroy()
    own.protocol.unhandle('margin')
  }
}
