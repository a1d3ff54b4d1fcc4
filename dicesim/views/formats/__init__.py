"""Text, Markdown, HTML, CSV, JSON and workbooks."""
