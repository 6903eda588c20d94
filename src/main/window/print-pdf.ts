import { randomUUID } from 'node:crypto'
import { BrowserWindow, session, type Session } from 'electron'

const FOOTER =
  '<div style="width: 100%; font: 8px sans-serif; color: #5a6475; text-align: center"><span class="pageNumber"></span> of <span class="totalPages"></span></div>'

/** The HTML of each page that is being printed, by its address. */
const pages = new Map<string, string>()
/** Electron never frees a session, so all reports share one. */
let printSession: Session | undefined

function openSession(): Session {
  const reportSession = session.fromPartition('report')
  reportSession.protocol.handle('margin', ({ url }) =>
    pages.has(url)
      ? new Response(pages.get(url), { headers: { 'Content-Type': 'text/html' } })
      : new Response(null, { status: 404 })
  )
  return reportSession
}

/**
 * Prints a self-contained HTML page to PDF, in a hidden window with scripts disabled. The page is served from
 * memory, and is never written to disk.
 */
export async function printPdf(html: string): Promise<Uint8Array> {
  printSession ??= openSession()
  const window = new BrowserWindow({
    show: false,
    webPreferences: { session: printSession, sandbox: true, javascript: false }
  })
  const address = `margin://report/${randomUUID()}`
  pages.set(address, html)
  try {
    await window.loadURL(address)
    return await window.webContents.printToPDF({
      preferCSSPageSize: true,
      printBackground: true,
      generateTaggedPDF: true,
      displayHeaderFooter: true,
      headerTemplate: '<div></div>',
      footerTemplate: FOOTER
    })
  } finally {
    pages.delete(address)
    window.destroy()
  }
}
