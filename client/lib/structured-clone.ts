// Stands in for the Markdown library's polyfill, which no browser that can run these pages needs.
export default structuredClone;
