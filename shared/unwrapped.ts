/** YAML wraps prose at any width, and those line ends are not the author's. */
export const unwrapped = (text: string): string => text.replace(/(?<=[^\s|`])\n *(?![-*+#>|`] ?|\d+\. )(?=\S)/g, " ");
