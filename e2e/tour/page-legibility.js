// Runs inside the page, before the window's own code. `findIllegible()` lists the text on the screen that a reader
// could not read or would misread: numbers that are cut, texts that overlap, and different names that look the same.
/* global CanvasRenderingContext2D, document, getComputedStyle, NodeFilter, Range */
;(() => {
  /** Boxes may overlap or be cut by this many pixels, since a line's box is a little larger than its letters. */
  const SLACK = { x: 1.5, y: 4 }
  const NUMBER_OR_DATE = /^[−+-]?\d[\d,.:% e−-]*$/
  /** Roughly the width of an ellipsis, which hides the letters under it. */
  const ELLIPSIS_WIDTH = 10

  /** A text of which more than this shows is a sentence, and two sentences may well start alike. */
  const MAX_LABEL_LENGTH = 50

  const intersect = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom)
  })
  const hasArea = ({ left, right, top, bottom }) => right - left > SLACK.x && bottom - top > SLACK.y

  // A canvas keeps no text, so what is drawn on each is recorded, until it is cleared.
  const drawnOn = new WeakMap()
  const { fillText, clearRect } = CanvasRenderingContext2D.prototype
  CanvasRenderingContext2D.prototype.clearRect = function (...values) {
    drawnOn.set(this.canvas, [])
    clearRect.apply(this, values)
  }
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y, ...rest) {
    const size = this.measureText(text)
    const left = x - size.actualBoundingBoxLeft
    const right = x + size.actualBoundingBoxRight
    const top = y - size.actualBoundingBoxAscent + 1
    const bottom = y + size.actualBoundingBoxDescent - 1
    const transform = this.getTransform()
    const corners = [
      [left, top],
      [right, top],
      [right, bottom],
      [left, bottom]
    ].map(([x, y]) => transform.transformPoint({ x, y }))
    if (String(text).trim()) drawnOn.get(this.canvas)?.push({ text, corners, font: this.font })
    fillText.call(this, text, x, y, ...rest)
  }

  /** Two rectangles, which may be slanted, overlap unless the direction of one of their sides separates them. */
  function cornersOverlap(first, second) {
    return [first, second].every((corners) =>
      [0, 1].every((side) => {
        const direction = {
          x: corners[side + 1].x - corners[side].x,
          y: corners[side + 1].y - corners[side].y
        }
        const project = (points) => points.map(({ x, y }) => x * direction.x + y * direction.y)
        const a = project(first)
        const b = project(second)
        return Math.max(...a) > Math.min(...b) && Math.max(...b) > Math.min(...a)
      })
    )
  }

  function canvasFaults(canvas) {
    const faults = []
    const drawn = drawnOn.get(canvas) ?? []
    const where = `in the chart “${canvas.ariaLabel}”`
    const isOutside = ({ x, y }) => x < -2 || y < -2 || x > canvas.width + 2 || y > canvas.height + 2
    for (const [at, { text, corners, font }] of drawn.entries()) {
      if (corners.some(isOutside)) faults.push(`“${text}” is clipped ${where}`)
      for (const other of drawn.slice(at + 1)) {
        if (cornersOverlap(corners, other.corners)) faults.push(`“${text}” overlaps “${other.text}” ${where}`)
        // A name may stand on both axes and in the legend, so only neighbours along one line are compared.
        const isInLine = corners.some(
          ({ x, y }, corner) => x === other.corners[corner].x || y === other.corners[corner].y
        )
        if (String(text).includes('…') && text === other.text && font === other.font && isInLine)
          faults.push(`Two labels read “${text}” ${where}`)
      }
    }
    return faults
  }

  /** The part of the screen in which an element's content can show. Scrolling areas count only if `withScrolling`. */
  function clipOf(element, withScrolling) {
    let clip = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity }
    for (let ancestor = element; ancestor; ancestor = ancestor.parentElement) {
      const { overflowX, overflowY } = getComputedStyle(ancestor)
      const scrolls = overflowX === 'auto' || overflowY === 'auto'
      if (scrolls && !withScrolling) break
      if (overflowX !== 'visible') clip = intersect(clip, contentBox(ancestor, scrolls))
      if (ancestor.matches('dialog, [popover]')) break
    }
    return clip
  }

  function contentBox(element, scrolls) {
    const { left, right, top, bottom } = element.getBoundingClientRect()
    const padding = scrolls ? 0 : parseFloat(getComputedStyle(element).paddingRight)
    return { left, right: right - padding, top, bottom }
  }

  function boxesOf(node, start = 0, end = node.length) {
    const range = new Range()
    range.setStart(node, start)
    range.setEnd(node, end)
    return [...range.getClientRects()]
  }

  /** Returns the start of a text that shows. It is the whole text unless that is cut. */
  function readableText(node) {
    const clip = clipOf(node.parentElement, false)
    const isWithin = (box, room) =>
      box.right <= clip.right + SLACK.x - room &&
      box.left >= clip.left - SLACK.x &&
      box.top >= clip.top - SLACK.y + room &&
      box.bottom <= clip.bottom + SLACK.y
    const text = node.data.trim()
    if (boxesOf(node).every((box) => isWithin(box, 0))) return text
    const isUpright = getComputedStyle(node.parentElement).writingMode !== 'horizontal-tb'
    const shows = (box) =>
      isUpright
        ? box.top >= clip.top + ELLIPSIS_WIDTH
        : box.right <= clip.right - ELLIPSIS_WIDTH && box.left >= clip.left - SLACK.x
    let length = 0
    while (length < node.length && boxesOf(node, length, length + 1).every(shows)) length++
    return `${node.data.slice(0, length).trim()}…`
  }

  function textNodes(root) {
    const nodes = []
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
    while (walker.nextNode()) {
      const { data, parentElement } = walker.currentNode
      const isShown =
        parentElement.checkVisibility() && !parentElement.closest('.visually-hidden, select, textarea')
      if (data.trim() && isShown) nodes.push(walker.currentNode)
    }
    return nodes
  }

  function cutInputs(root) {
    return [...root.querySelectorAll('input')]
      .filter((input) => NUMBER_OR_DATE.test(input.value) && input.scrollWidth > input.clientWidth + 1)
      .map((input) => `The number “${input.value}” is cut in its box`)
  }

  /** In a table that scrolls sideways, a number must not show in part at an edge or under the pinned columns. */
  function scrolledNumbers(nodes) {
    return nodes.flatMap((node) => {
      const cell = node.parentElement.closest('[role=gridcell]:not(.pinned)')
      const isInvisible = getComputedStyle(node.parentElement).webkitTextFillColor === 'rgba(0, 0, 0, 0)'
      if (!cell || isInvisible || !NUMBER_OR_DATE.test(node.data.trim())) return []
      const grid = cell.closest('[role=grid]')
      const leftEdge = [...cell.parentElement.querySelectorAll('.gutter, .pinned')]
        .at(-1)
        .getBoundingClientRect().right
      const rightEdge = grid.getBoundingClientRect().left + grid.clientLeft + grid.clientWidth
      const [{ left, right }] = boxesOf(node)
      const isCut = [leftEdge, rightEdge].some((edge) => edge > left + SLACK.x && edge < right - SLACK.x)
      return isCut ? [`The number “${node.data.trim()}” shows only in part`] : []
    })
  }

  function cutNumbers(nodes) {
    return nodes
      .filter((node) => NUMBER_OR_DATE.test(node.data.trim()) && readableText(node) !== node.data.trim())
      .map((node) => `The number “${node.data.trim()}” is cut`)
  }

  /** A text that floats or sticks has a background of its own, and is meant to cover what scrolls under it. */
  function layerOf(node) {
    let element = node.parentElement
    while (element && !element.matches('.floating') && getComputedStyle(element).position !== 'sticky')
      element = element.parentElement
    return element
  }

  function overlaps(nodes) {
    const lines = nodes.flatMap((node) => {
      const clip = clipOf(node.parentElement, true)
      const layer = layerOf(node)
      return boxesOf(node).map((box) => ({ node, layer, box: intersect(box, clip) }))
    })
    const shown = lines.filter(({ box }) => hasArea(box))
    return shown.flatMap(({ node, layer, box }, at) =>
      shown
        .slice(at + 1)
        .filter((other) => other.node !== node && other.layer === layer && hasArea(intersect(box, other.box)))
        .map((other) => `“${node.data.trim()}” overlaps “${other.node.data.trim()}”`)
    )
  }

  /** Compares the shortened names within each list or table. */
  function equalLabels(root) {
    const faults = []
    const labels = [...root.querySelectorAll('.truncate:not(.truncate *, :has(.name-text))')]
    for (const group of Map.groupBy(labels, (label) =>
      label.closest('[role=grid], [role=list], table, ul')
    ).values()) {
      const namesByLook = new Map()
      for (const label of group) {
        const look = textNodes(label).map(readableText).join('')
        const name = label.textContent.trim()
        if (look.length > MAX_LABEL_LENGTH) continue
        const other = namesByLook.get(look)
        if (look.includes('…') && other !== undefined && other !== name)
          faults.push(`“${other}” and “${name}” both read “${look}”`)
        namesByLook.set(look, name)
      }
    }
    return faults
  }

  /** A pane that scrolls sideways hides its right edge. Only tables may do that. */
  function sidewaysScrolling(root) {
    return [...root.querySelectorAll('.scrolls, [role=tablist]')]
      .filter((pane) => pane.scrollWidth > pane.clientWidth + 1 && !pane.querySelector(':scope > table'))
      .map(
        (pane) => `The pane “${pane.className}” is ${pane.scrollWidth - pane.clientWidth} pixels too narrow`
      )
  }

  globalThis.findIllegible = () => {
    const root = [...document.querySelectorAll('dialog[open]')].at(-1) ?? document.body
    const nodes = textNodes(root)
    const faults = [
      ...cutNumbers(nodes),
      ...cutInputs(root),
      ...scrolledNumbers(nodes),
      ...overlaps(nodes),
      ...equalLabels(root),
      ...sidewaysScrolling(root),
      ...[...root.querySelectorAll('canvas')].flatMap(canvasFaults)
    ]
    return [...new Set(faults)]
  }
})()
