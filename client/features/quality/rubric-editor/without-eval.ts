// Imported before any schema. Otherwise zod would try `new Function`, which the page's content security policy reports.
import { config } from "zod";

config({ jitless: true });
