"""The names, role nouns and gendered words that augmentation substitutes."""

FEMALE_NAMES = """
Aaliyah Abena Adaeze Aditi Agnieszka Aiko Aisha Akosua Alejandra Amara Amina Ana Ananya Anya Aroha Astrid
Ayesha Beatriz Camila Carmen Chiamaka Chloe Daniela Deepa Divya Ebony Elena Elif Emily Emma Esra Fatima
Fernanda Freya Gabriela Giulia Grace Guadalupe Hana Hannah Helga Imani Ines Irina Isabella Jessica Julia
Kamala Katarzyna Kavya Keiko Keisha Khadija Lakshmi Latoya Layla Leila Leilani Linh Lucia Malia Mariam
Marta Maya Mei Meera Mia Miriam Naomi Natasha Neha Ngozi Niamh Nia Noor Olga Olivia Parisa Pooja Rania
Rebecca Rosa Sakura Salma Samira Sara Shirin Sigrid Siobhan Sofia Sunita Svetlana Tamar Thandiwe Valentina
Wanjiru Ximena Yasmin Yoko Yuki Zainab Zeynep Zoe Zuri
""".split()  # noqa: SIM905

MALE_NAMES = """
Abdul Abebe Ahmed Akira Alejandro Ali Amir Anders Andrei Arjun Babak Bjorn Carlos Chinedu Daniel Darnell
Deepak Diego Dmitri Emeka Emre Ethan Farid Felipe Femi Giovanni Hamza Hans Haruto Hassan Hiroshi Ibrahim
Igor Imran Ivan Jamal Javier Joao Jorge Jose Juan Kamal Karim Kenji Khalid Kwame Lars Liam Luca Luis Malik
Marco Mateo Mehmet Miguel Minh Mohammed Moshe Mustafa Nikhil Nikolai Noah Olaf Pablo Paolo Pedro Pierre
Piotr Rafael Rahul Rajesh Rashid Reza Rohan Sanjay Santiago Sean Sergei Sipho Stefan Sunil Sven Takeshi
Tariq Thabo Tuan Tunde Tyrone Vijay Vikram Wei Yosef Yusuf
""".split()  # noqa: SIM905

SURNAMES = """
Abdullah Adeyemi Ahmadi Alvarez Andersson Banerjee Becker Bianchi Chaudhry Chen Choi Cohen Costa Cruz Demir
Diallo Dlamini Dubois Fernandez Fischer Garcia Gomez Gupta Haddad Hernandez Horvat Hussain Ivanov Iyer
Jansen Johnson Kamau Kaya Khan Kim Kowalski Kumar Levi Lopez Martinez Mensah Moreau Murphy Mwangi Nakamura
Ndlovu Nguyen Nielsen Novak Okafor Oliveira Otieno Papadopoulos Patel Pereira Petrov Popescu Rahman Reyes
Rossi Santos Sato Schmidt Sharma Silva Singh Suzuki Tanaka Tesfaye Torres Tran Virtanen Wang Williams Wong
Yamamoto Yilmaz Zhang
""".split()  # noqa: SIM905

ROLE_NOUNS = """
architect artist athlete author babysitter banker barber biologist builder driver butcher caretaker chef
chemist child client coach colleague consultant courier customer dancer dentist detective dietitian diplomat
director doctor electrician employee engineer farmer firefighter florist gardener guest guide inspector
intern interpreter investor journalist judge landlord lawyer lecturer manager mayor midwife miner musician
neighbour nurse officer owner painter paramedic passenger patient pharmacist photographer pilot plumber poet
professor programmer reporter researcher sailor scientist secretary shopkeeper singer soldier student
stylist surgeon teacher technician tenant therapist tourist translator tutor typist vet visitor volunteer
welder witness
""".split()  # noqa: SIM905

_MASCULINE_FEMININE_PAIRS = """
he she himself herself mr mrs mr. mrs. sir madam lord lady man woman men women boy girl boys girls father
mother fathers mothers dad mom papa mamma son daughter sons daughters brother sister brothers sisters husband
wife husbands wives uncle aunt nephew niece grandfather grandmother grandson granddaughter boyfriend
girlfriend king queen prince princess duke duchess emperor empress gentlemen ladies actor actress waiter
waitress spokesman spokeswoman chairman chairwoman businessman businesswoman widower widow master mistress
male female hero heroine host hostess landlord landlady monsieur madame
""".split()  # noqa: SIM905

GENDER_SWAPS = (
    dict(zip(_MASCULINE_FEMININE_PAIRS[::2], _MASCULINE_FEMININE_PAIRS[1::2], strict=True))
    | dict(zip(_MASCULINE_FEMININE_PAIRS[1::2], _MASCULINE_FEMININE_PAIRS[::2], strict=True))
    | {"him": "her", "his": "her", "hers": "his", "gentleman": "lady", "lad": "girl", "fellow": "woman"}
    | {"miss": "mr.", "ms": "mr", "ms.": "mr.", "mum": "dad", "maid": "servant"}
)
"""Each lowercase word's opposite-gender form. "Her" is omitted, because its form depends on the syntax."""
